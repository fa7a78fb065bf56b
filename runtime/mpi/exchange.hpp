#pragma once

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/mpi/backend.hpp"
#include "runtime/mpi/together.hpp"
#include "runtime/stages/distribution.hpp"

namespace fftsmith::mpi {

/// One rank's messages of a step. Where the backend allows it, MPI takes each from where a kernel
/// wrote it and puts it where the next will read it. The others are packed in staging memory.
class Exchange {
 public:
  Exchange(const stages::Distribution& distribution, const stages::Step& step,
           const Backend& backend, MPI_Comm communicator);

  [[nodiscard]] std::size_t staging_bytes() const { return staging_bytes_; }

  /// Starts to receive.
  void begin(const std::byte* source, std::byte* target, std::byte* staging);
  /// Starts to send a piece, copies what stays on this rank, and lets MPI get on.
  void send(std::size_t piece, FirstFailure& failure);
  void finish(FirstFailure& failure);

 private:
  /// A box that stays on this rank.
  struct Copy {
    std::size_t piece;
    std::size_t source_offset;
    std::size_t target_offset;
    Runs runs;
  };
  /// This rank's end of a message.
  struct Transfer {
    std::size_t piece;
    int peer;
    std::size_t offset;
    /// From the array to the order of the message's bytes.
    Runs packing;
    std::optional<std::size_t> staging_offset{};
    std::shared_ptr<MPI_Datatype> type{};
  };

  Transfer transfer_of(const stages::Message& message, const stages::Array& array,
                       const stages::Dims& order);

  const Backend& backend_;
  MPI_Comm communicator_;
  std::size_t rank_;
  std::vector<Copy> copies_;
  std::vector<Transfer> sends_;
  std::vector<Transfer> receives_;
  std::vector<MPI_Request> requests_;
  std::size_t staging_bytes_ = 0;
  const std::byte* source_ = nullptr;
  std::byte* target_ = nullptr;
  std::byte* staging_ = nullptr;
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
