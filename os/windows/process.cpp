#include "os/process.hpp"

#include <csignal>
#include <cstdlib>

#include "os/windows/handles.hpp"

namespace fftsmith::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* what) { throw std::system_error(last_error(), what); }

/// As the C runtime reads it back: backslashes count double before a quotation mark.
std::string quoted(const std::string& argument) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char character : argument) {
    if (character == '"') text.append(backslashes + 1, '\\');
    backslashes = character == '\\' ? backslashes + 1 : 0;
    text += character;
  }
  return text.append(backslashes, '\\') + '"';
}

HANDLE start(const fs::path& program, const std::vector<std::string>& arguments, HANDLE output) {
  std::string line = quoted(program.string());
  for (const std::string& argument : arguments) line += " " + quoted(argument);
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = output;
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  for (const HANDLE handle : {startup.hStdInput, output, startup.hStdError})
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION started{};
  if (CreateProcessW(program.c_str(), fs::path(line).wstring().data(), nullptr, nullptr, TRUE, 0,
                     nullptr, nullptr, &startup, &started) == 0)
    fail("cannot start a process");
  CloseHandle(started.hThread);
  return started.hProcess;
}

/// The codes of crashes have their top bit set.
int status_of(const Handle& process) {
  DWORD status = 0;
  WaitForSingleObject(process.get(), INFINITE);
  if (GetExitCodeProcess(process.get(), &status) == 0) fail("cannot wait for a process");
  return static_cast<int>(status);
}

}  // namespace

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

void set_variable(const char* name, const std::string& value) {
  if (const int cause = _putenv_s(name, value.c_str()); cause != 0)
    throw std::system_error(cause, std::generic_category(), name);
}

fs::path own_program() {
  constexpr DWORD longest_path = 32768;
  std::wstring name(longest_path, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
  return name;
}

void catch_fatal_signals(void (*handler)(int)) {
  for (const int signal : {SIGBREAK, SIGFPE, SIGILL, SIGINT, SIGSEGV, SIGTERM}) {
    if (const auto earlier = std::signal(signal, handler); earlier != SIG_DFL)
      std::signal(signal, earlier);
  }
}

void become(const fs::path& program, const std::vector<std::string>& arguments) {
  // Windows cannot replace a process, and whoever started this one waits for it alone.
  std::exit(status_of(Handle(start(program, arguments, GetStdHandle(STD_OUTPUT_HANDLE)))));
}

Child::Child(const fs::path& program, const std::vector<std::string>& arguments)
    : lifeline_(Handle(CreateJobObjectW(nullptr, nullptr))) {
  HANDLE from = nullptr;
  HANDLE to = nullptr;
  if (CreatePipe(&from, &to, nullptr, 0) == 0) fail("cannot create a pipe");
  output_ = file_of(from, "r");
  const HANDLE process = start(program, arguments, Handle(to).get());
  process_ = reinterpret_cast<std::intptr_t>(process);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(lifeline_.get(), JobObjectExtendedLimitInformation, &limits,
                          sizeof limits);
  AssignProcessToJobObject(lifeline_.get(), process);
}

int Child::wait() const { return status_of(Handle(reinterpret_cast<HANDLE>(process_))); }

// The parent's job object sees to it.
void end_with_parent() {}

}  // namespace fftsmith::os
