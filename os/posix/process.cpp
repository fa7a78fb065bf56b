#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#endif

namespace fftsmith::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* what, int cause = errno) {
  throw std::system_error(cause, std::generic_category(), what);
}

std::vector<char*> argv_of(const fs::path& program, const std::vector<std::string>& arguments) {
  std::vector<char*> argv{const_cast<char*>(program.c_str())};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  return argv;
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) fail("cannot create a pipe");
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    from.reset(fdopen(ends[0], "r"));
    to.reset(fdopen(ends[1], "w"));
    if (!from || !to) fail("cannot create a pipe");
  }

  File from;
  File to;
};

void replace_default(int signal, void (*handler)(int)) {
  struct sigaction current {};
  sigaction(signal, nullptr, &current);
  if (current.sa_handler == SIG_DFL) std::signal(signal, handler);
}

}  // namespace

int process_id() { return getpid(); }

void set_variable(const char* name, const std::string& value) {
  if ((value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1)) != 0) fail(name);
}

fs::path own_program() {
#ifdef __APPLE__
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> name(size);
  _NSGetExecutablePath(name.data(), &size);
  return fs::canonical(name.data());
#else
  return fs::canonical("/proc/self/exe");
#endif
}

void catch_fatal_signals(void (*handler)(int)) {
  for (const int signal : {SIGALRM, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT,
                           SIGSEGV, SIGSYS, SIGTERM, SIGTRAP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    replace_default(signal, handler);
  }
  // A file size limit then fails the write like a full disk, instead of killing the process.
  replace_default(SIGXFSZ, SIG_IGN);
}

void become(const fs::path& program, const std::vector<std::string>& arguments) {
  execv(program.c_str(), argv_of(program, arguments).data());
  fail("cannot start a process");
}

Child::Child(const fs::path& program, const std::vector<std::string>& arguments) {
  Pipe output;
  const std::vector<char*> argv = argv_of(program, arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.to.get()), STDOUT_FILENO);
  pid_t process = 0;
  const int cause = posix_spawn(&process, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) fail("cannot start a process", cause);
  process_ = process;
  output_ = std::move(output.from);
}

int Child::wait() const {
  int status = 0;
  if (waitpid(static_cast<pid_t>(process_), &status, 0) < 0) fail("cannot wait for a process");
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void end_with_parent() {
  // The output loses its reader however the parent ends.
  std::thread([] {
    pollfd output{.fd = STDOUT_FILENO, .events = POLLHUP, .revents = 0};
    while (poll(&output, 1, -1) < 0 && errno == EINTR) {
    }
    std::_Exit(1);
  }).detach();
}

}  // namespace fftsmith::os
