#include "tools/common/progress.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "os/files.hpp"
#include "tools/common/errors.hpp"

namespace fftsmith::tools {
namespace {

constexpr auto interval = std::chrono::milliseconds(500);
constexpr const char* erase_line = "\r\033[K";
// A line that wrapped could not be erased.
constexpr const char* stop_wrapping = "\033[?7l";
constexpr const char* resume_wrapping = "\033[?7h";

}  // namespace

Progress::Progress() {
  if (os::is_terminal(stderr)) ticker_ = std::async(std::launch::async, [this] { tick(); });
}

Progress::~Progress() {
  clear();
  end_.set_value();
}

void Progress::show(std::string status) {
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
}

void Progress::show(std::size_t done, std::size_t total, std::string_view status) {
  show(fmt::format("[{}/{}] {}", done, total, status));
}

void Progress::clear() {
  const std::scoped_lock lock(mutex_);
  status_.clear();
  if (std::exchange(drawn_, false)) std::fputs(erase_line, stderr);
}

void Progress::print(std::string_view text) {
  clear();
  fmt::print("{}", text);
  flush_output();
}

void Progress::tick() {
  while (ended_.wait_for(interval) == std::future_status::timeout) {
    const std::scoped_lock lock(mutex_);
    if (status_.empty()) continue;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    const std::string line = fmt::format("{}{}{} ({:.0f} s){}", erase_line, stop_wrapping, status_,
                                         elapsed.count(), resume_wrapping);
    std::fputs(line.c_str(), stderr);
    drawn_ = true;
  }
}

}  // namespace fftsmith::tools
