#pragma once

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/stages/distribution.hpp"

namespace fftsmith::mpi {

/// One rank's messages of a step. MPI takes each from where a kernel wrote it and puts it where the
/// next will read it, so it sees only two addresses, and strides.
class Exchange {
 public:
  Exchange(const stages::Distribution& distribution, const stages::Step& step,
           MPI_Comm communicator);

  /// Starts to receive.
  void begin(const std::byte* source, std::byte* target);
  /// Starts to send a piece, copies what stays on this rank, and lets MPI get on.
  void send(std::size_t piece);
  void finish();

 private:
  /// Its strides count bytes.
  struct Loop {
    std::size_t count;
    std::ptrdiff_t source_stride;
    std::ptrdiff_t target_stride;
  };
  /// A message as runs that are contiguous at both ends, and loops over them, fastest first.
  struct Transfer {
    std::size_t piece;
    int peer;
    std::size_t source_offset;
    std::size_t target_offset;
    std::size_t run_bytes;
    std::vector<Loop> loops{};
    std::shared_ptr<MPI_Datatype> type{};
  };

  static Transfer transfer_of(const stages::Message& message, const stages::Array& source,
                              const stages::Array& target, std::size_t rank);
  static std::shared_ptr<MPI_Datatype> type_of(const Transfer& transfer,
                                               std::ptrdiff_t Loop::*stride);
  static void copy(const Transfer& transfer, std::size_t loops, const std::byte* from,
                   std::byte* to);

  MPI_Comm communicator_;
  std::vector<Transfer> sends_;
  std::vector<Transfer> receives_;
  std::vector<Transfer> copies_;
  std::vector<MPI_Request> requests_;
  const std::byte* source_ = nullptr;
  std::byte* target_ = nullptr;
};

/// Owns a handle. One that outlives MPI, as a local variable of main() may, has ended with it.
template <class Handle>
std::shared_ptr<Handle> owning(Handle handle, int (*free)(Handle*)) {
  return {new Handle(handle), [free](Handle* held) {
            int has_ended = 0;
            MPI_Finalized(&has_ended);
            if (has_ended == 0) free(held);
            delete held;
          }};
}

}  // namespace fftsmith::mpi
