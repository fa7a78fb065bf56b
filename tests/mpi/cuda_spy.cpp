#include "tests/mpi/cuda_spy.hpp"

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include "runtime/driver/cuda/api.hpp"
#include "tests/support/interpose.hpp"
#include "tools/common/cuda.hpp"

namespace fftsmith::test {
namespace {

CudaSpy* cuda_spy = nullptr;

int answer_of_mpi() { return loaders(MPIX_Query_cuda_support, "MPIX_Query_cuda_support")(); }

void count_message(const void* memory) {
  using namespace driver::cuda;
  if (cuda_spy == nullptr) return;
  constexpr PointerAttribute asked = PointerAttribute::type;
  MemoryType type = MemoryType::unknown;
  void* const answer = &type;
  api().cuPointerGetAttributes(1, &asked, &answer, memory);
  ++cuda_spy->messages;
  cuda_spy->on_device += type == MemoryType::device ? 1 : 0;
}

}  // namespace

CudaSpy::CudaSpy(bool wants_aware)
    : is_aware(wants_aware &&
               (tools::describe_cuda_device().name == "Simulated CUDA" || answer_of_mpi() == 1)) {
  cuda_spy = this;
}

CudaSpy::~CudaSpy() { cuda_spy = nullptr; }

}  // namespace fftsmith::test

int MPIX_Query_cuda_support() {
  using namespace fftsmith::test;
  return cuda_spy == nullptr ? answer_of_mpi() : static_cast<int>(cuda_spy->is_aware);
}

int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  fftsmith::test::count_message(buf);
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  fftsmith::test::count_message(buf);
  return PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
}
