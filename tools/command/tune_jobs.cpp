#include "tools/command/tune.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <vector>

#include "tools/common/errors.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* lock_variable = "FFTSMITH_TUNING_LOCK";

[[noreturn]] void fail(const char* action) {
  throw std::system_error(errno, std::generic_category(), action);
}

/// An empty file for the library to lock, unless the user has named one.
class SharedLock {
 public:
  SharedLock() {
    if (const char* const own = std::getenv(lock_variable); own != nullptr && *own != '\0') return;
    path_ = std::filesystem::temp_directory_path() / "fftsmith-tune-XXXXXX";
    const int file = mkstemp(path_.data());
    if (file < 0) fail("cannot create a temporary file");
    close(file);
    setenv(lock_variable, path_.c_str(), 1);
  }
  ~SharedLock() { unlink(path_.c_str()); }
  SharedLock(const SharedLock&) = delete;
  SharedLock& operator=(const SharedLock&) = delete;

 private:
  std::string path_;
};

[[noreturn]] void be_a_job(int pipe, const std::function<void(const LineSink&)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  try {
    work([pipe](const std::string& line) {
      // One short write to a pipe is never mixed with another.
      if (write(pipe, line.data(), line.size()) < 0) fail("cannot report a result");
    });
  } catch (const std::exception& error) {
    fmt::print(stderr, "fftsmith: {}\n", explain(error));
    std::_Exit(1);
  }
  std::_Exit(0);
}

void read_lines(int pipe, const LineSink& take) {
  std::FILE* const stream = fdopen(pipe, "r");
  if (stream == nullptr) fail("cannot read the results");
  std::array<char, 4096> line{};
  while (std::fgets(line.data(), line.size(), stream) != nullptr) take(line.data());
  std::fclose(stream);
}

bool succeeds(pid_t job) {
  int status = 0;
  if (waitpid(job, &status, 0) < 0) fail("cannot wait for a job");
  if (WIFSIGNALED(status))
    fmt::print(stderr, "fftsmith: signal {} ended a job\n", WTERMSIG(status));
  return status == 0;
}

}  // namespace

bool run_tuning_jobs(std::size_t count,
                     const std::function<void(std::size_t, const LineSink&)>& work,
                     const LineSink& take) {
  const SharedLock lock;
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail("cannot create a pipe");
  flush_output();
  std::vector<pid_t> jobs;
  for (std::size_t job = 0; job < count; ++job) {
    jobs.push_back(fork());
    if (jobs.back() < 0) fail("cannot start a job");
    if (jobs.back() == 0) be_a_job(ends[1], [&](const LineSink& report) { work(job, report); });
  }
  close(ends[1]);
  read_lines(ends[0], take);
  bool all_succeeded = true;
  for (const pid_t job : jobs) all_succeeded = succeeds(job) && all_succeeded;
  return all_succeeded;
}

}  // namespace fftsmith::tools
