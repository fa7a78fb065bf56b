#include "tools/command/jobs.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <mutex>
#include <random>
#include <system_error>
#include <vector>

#include "os/process.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/numbers.hpp"

namespace fftsmith::tools {
namespace {

constexpr const char* lock_variable = "FFTSMITH_TUNING_LOCK";
constexpr const char* job_variable = "FFTSMITH_INTERNAL_JOB_NUMBER";
/// Sets a report apart from what a driver prints.
constexpr char report_mark = '\x1e';

/// An empty file for the library to lock, unless the user has named one.
class SharedLock {
 public:
  SharedLock() {
    if (!os::variable(lock_variable).empty()) return;
    path_ = std::filesystem::temp_directory_path() /
            fmt::format("fftsmith-tune-{:08x}", std::random_device()());
    if (!os::open(path_, os::Mode::create))
      throw std::system_error(errno, std::generic_category(), "cannot create a temporary file");
    os::set_variable(lock_variable, path_.string());
  }
  ~SharedLock() { os::unlink(path_.c_str()); }
  SharedLock(const SharedLock&) = delete;
  SharedLock& operator=(const SharedLock&) = delete;

 private:
  std::filesystem::path path_;
};

[[noreturn]] void be_a_job(const std::function<void(std::size_t, const LineSink&)>& work) {
  os::end_with_parent();
  try {
    work(parse_count(os::variable(job_variable)), [](const std::string& line) {
      fmt::print("{}{}", report_mark, line);
      flush_output();
    });
  } catch (const std::exception& error) {
    fmt::print(stderr, "fftsmith: {}\n", explain(error));
    std::fflush(stderr);
    std::_Exit(1);
  }
  std::_Exit(0);
}

/// Passes on the job's reports until it ends, and returns whether it succeeded.
bool follow(const os::Child& job, const LineSink& take) {
  std::string line;
  for (int character = 0; (character = std::getc(job.output())) != EOF;) {
    line += static_cast<char>(character);
    if (character != '\n') continue;
    const std::size_t mark = line.find(report_mark);
    fmt::print(stderr, "{}", line.substr(0, mark));
    if (mark != std::string::npos) take(line.substr(mark + 1));
    line.clear();
  }
  const int status = job.wait();
  if (status < 0)
    fmt::print(stderr, "fftsmith: a job crashed or was killed, with code {}\n", -status);
  return status == 0;
}

}  // namespace

bool is_job() { return !os::variable(job_variable).empty(); }

bool run_jobs(const CommandLine& line, std::size_t count,
              const std::function<void(std::size_t, const LineSink&)>& work, const LineSink& take) {
  if (is_job()) be_a_job(work);
  const SharedLock lock;
  std::vector<os::Child> jobs;
  for (std::size_t job = 0; job < count; ++job) {
    os::set_variable(job_variable, std::to_string(job));
    jobs.emplace_back(os::own_program(), line);
  }
  os::set_variable(job_variable, "");

  std::mutex mutex;
  const LineSink take_in_turn = [&](const std::string& report) {
    const std::lock_guard turn(mutex);
    take(report);
  };
  std::vector<std::future<bool>> outcomes(count);
  for (std::size_t job = 0; job < count; ++job) {
    outcomes[job] = std::async(std::launch::async, [&, job] {
      // If `take` throws, the job ends with this object.
      const os::Child child = std::move(jobs[job]);
      return follow(child, take_in_turn);
    });
  }
  bool all_succeeded = true;
  for (std::future<bool>& outcome : outcomes) all_succeeded = outcome.get() && all_succeeded;
  return all_succeeded;
}

}  // namespace fftsmith::tools
