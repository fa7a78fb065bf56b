#pragma once

#include <mpi.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <string>

namespace fftsmith::mpi {

/// Throws unless MPI is running and the communicator is one that a plan can have.
void check_communicator(MPI_Comm communicator);

std::size_t rank_in(MPI_Comm communicator);
std::size_t size_of(MPI_Comm communicator);

/// Collective. Returns the text of rank `root`.
std::string broadcast(MPI_Comm communicator, std::string text, int root = 0);

/// Collective. Runs `work`, which must not communicate. If it throws on any rank, every rank throws
/// the Error of the first that failed.
void together(MPI_Comm communicator, const std::function<void()>& work);

/// A rank that fails does no more work, but still takes part in every exchange, so that none waits
/// for it.
class FirstFailure {
 public:
  void attempt(const auto& work) noexcept {
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace fftsmith::mpi
