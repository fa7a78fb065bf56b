#include "runtime/driver/cuda/api.hpp"

#include "generator/model/fail.hpp"
#include "os/library.hpp"

namespace fftsmith::driver::cuda {
namespace {

constexpr ErrorCode failed = ErrorCode::cuda_failed;
#ifdef _WIN32
constexpr const char* library_name = "nvcuda.dll";
#else
constexpr const char* library_name = "libcuda.so.1";
#endif

[[noreturn]] void fail_with(const Api& driver, Status status, const char* action) {
  const char* meaning = nullptr;
  driver.cuGetErrorString(status, &meaning);
  fail(failed, "cannot {}: CUDA status {} ({})", action, status,
       meaning != nullptr ? meaning : "unknown");
}

Api started() {
  // Device pointers have 64 bits, and are passed here as the host's.
  if (sizeof(void*) != 8) fail(failed, "CUDA needs a 64-bit program");
  const os::Library library(library_name);
  if (!library)
    fail(failed, "cannot load {}; install NVIDIA's driver, or use OpenCL", library_name);
  const auto find = [&]<class Signature>(Signature*& function, const char* name) {
    function = library.find<Signature>(name);
    if (function == nullptr)
      fail(failed, "NVIDIA's driver lacks {}; install one for CUDA 12 or later", name);
  };
  Api driver;
#define FFTSMITH_FIND(name, version, ...) find(driver.name, #name #version);
  FFTSMITH_CUDA_FUNCTIONS(FFTSMITH_FIND)
#undef FFTSMITH_FIND
  if (const Status status = driver.cuInit(0); status != 0) fail_with(driver, status, "start CUDA");
  return driver;
}

int handle_of(int ordinal) {
  const int count = made_by("count the devices", api().cuDeviceGetCount);
  if (ordinal < 0 || ordinal >= count) {
    fail(ErrorCode::invalid_argument, "there is no CUDA device {}; they count from 0 to {}",
         ordinal, count - 1);
  }
  return made_by("find the device", api().cuDeviceGet, ordinal);
}

}  // namespace

const Api& api() {
  static const Api driver = started();
  return driver;
}

void check(Status status, const char* action) {
  if (status != 0) fail_with(api(), status, action);
}

Context::Context(int device_ordinal)
    : ordinal(device_ordinal),
      device(handle_of(ordinal)),
      handle(made_by("retain the context", api().cuDevicePrimaryCtxRetain, device)) {}

Context::~Context() { api().cuDevicePrimaryCtxRelease(device); }

std::string Context::name() const {
  std::array<char, 256> text{};
  check(api().cuDeviceGetName(text.data(), text.size() - 1, device), "query the device");
  return text.data();
}

// Destructors use it, also once the driver has ended with the process. Where it fails, so does the
// call that it is for.
Current::Current(const Context& context) : is_pushed_(api().cuCtxPushCurrent(context.handle) == 0) {
  api().cuThreadExchangeStreamCaptureMode(&other_mode_);
}

Current::~Current() {
  api().cuThreadExchangeStreamCaptureMode(&other_mode_);
  ContextHandle ours = nullptr;
  if (is_pushed_) api().cuCtxPopCurrent(&ours);
}

}  // namespace fftsmith::driver::cuda
