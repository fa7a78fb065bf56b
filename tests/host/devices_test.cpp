#include "fftsmith/devices.hpp"

#include <cstdlib>

#include "fftsmith/host.hpp"
#include "tests/host/lines.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::test {
namespace {

const std::vector<DeviceInfo> devices{
    {.index = 0, .type = "cpu", .name = "EPYC 1", .platform = "Portable Computing Language"},
    {.index = 1, .type = "gpu", .name = "H200", .platform = "NVIDIA CUDA"},
    {.index = 2, .type = "gpu", .name = "gfx1100", .platform = "AMD"}};

struct DeviceVariable {
  explicit DeviceVariable(const char* value) { setenv("FFTSMITH_DEVICE", value, 1); }
  ~DeviceVariable() { unsetenv("FFTSMITH_DEVICE"); }
};

}  // namespace

TEST_CASE("a device is chosen by index or type or name") {
  const DeviceVariable empty("");
  CHECK(choose_device("", devices).index == 1);
  CHECK(choose_device("", {devices[0]}).index == 0);
  CHECK(choose_device("GPU", devices).index == 1);
  CHECK(choose_device("cpu", devices).index == 0);
  CHECK(choose_device("1", devices).index == 1);
  CHECK(choose_device("GFX", devices).index == 2);
  CHECK(choose_device("nvidia", devices).index == 1);
  CHECK_THROWS_WITH(choose_device("3", devices), ContainsSubstring("2 (gpu, gfx1100)"));
  CHECK_THROWS_WITH(choose_device("gpu", {devices[0]}), ContainsSubstring("no device matches"));
  CHECK_THROWS_WITH(choose_device("", {}), ContainsSubstring("no devices"));
}

TEST_CASE("FFTSMITH_DEVICE chooses where the caller does not") {
  const DeviceVariable amd("AMD");
  CHECK(choose_device("", devices).index == 2);
  CHECK(choose_device("cpu", devices).index == 0);
}

TEST_CASE("each call on host arrays reads FFTSMITH_DEVICE") {
  Lines line(8);
  const DeviceVariable first("0");
  forward(line, line);
  const DeviceVariable missing("no-such-thing");
  CHECK_THROWS_WITH(forward(line, line), ContainsSubstring("FFTSMITH_DEVICE=\"no-such-thing\""));
}

}  // namespace fftsmith::test
