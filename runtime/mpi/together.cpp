#include "runtime/mpi/together.hpp"

#include <array>
#include <new>
#include <optional>

#include "generator/model/fail.hpp"

namespace fftsmith::mpi {
namespace {

std::optional<Error> failure_of(const std::function<void()>& work) try {
  work();
  return std::nullopt;
} catch (const Error& error) {
  return error;
} catch (const std::bad_alloc&) {
  return Error(ErrorCode::does_not_fit, "out of host memory");
} catch (const std::exception& error) {
  return Error(ErrorCode::invalid_argument, error.what());
} catch (...) {
  return Error(ErrorCode::invalid_argument, "unknown exception");
}

}  // namespace

void check_communicator(MPI_Comm communicator) {
  int has_begun = 0;
  int has_ended = 0;
  int joins_two_groups = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (has_begun == 0 || has_ended != 0)
    fail(ErrorCode::invalid_argument, "MPI is not running; call this between its start and end");
  if (communicator != MPI_COMM_NULL) MPI_Comm_test_inter(communicator, &joins_two_groups);
  if (communicator == MPI_COMM_NULL || joins_two_groups != 0)
    fail(ErrorCode::invalid_argument, "the communicator is null, or one between two groups");
}

std::size_t rank_in(MPI_Comm communicator) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return static_cast<std::size_t>(rank);
}

std::size_t size_of(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return static_cast<std::size_t>(size);
}

std::string broadcast(MPI_Comm communicator, std::string text, int root) {
  auto size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, root, communicator);
  text.resize(static_cast<std::size_t>(size));
  MPI_Bcast(text.data(), size, MPI_CHAR, root, communicator);
  return text;
}

void together(MPI_Comm communicator, const std::function<void()>& work) {
  const std::optional<Error> failure = failure_of(work);
  const auto size = static_cast<int>(size_of(communicator));
  std::array least{failure ? static_cast<int>(rank_in(communicator)) : size, failure ? 1 : 0};
  MPI_Allreduce(MPI_IN_PLACE, least.data(), 2, MPI_INT, MPI_MIN, communicator);
  const auto [first, have_all_failed] = least;
  if (first == size) return;

  const Error error = failure.value_or(Error({}, ""));
  std::array numbers{static_cast<int>(error.code()), error.opencl_status()};
  MPI_Bcast(numbers.data(), 2, MPI_INT, first, communicator);
  const std::string where = have_all_failed != 0 ? "" : fmt::format("on rank {}, ", first);
  throw Error(static_cast<ErrorCode>(numbers[0]),
              where + broadcast(communicator, error.what(), first), numbers[1]);
}

}  // namespace fftsmith::mpi
