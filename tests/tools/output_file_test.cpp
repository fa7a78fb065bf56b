#include "tools/command/files/output_file.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/folder.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

/// A folder with one file, which reads "old".
struct OldFile : test::Folder {
  OldFile() { test::put(old, "old"); }

  const fs::path old = path / "file";
};

}  // namespace

TEST_CASE_METHOD(OldFile, "an output file replaces the old one only when committed") {
  const bool commit = GENERATE(false, true);
  {
    OutputFile file(old);
    file.write("new");
    CHECK(test::text_in(old) == "old");
    if (commit) file.commit();
  }
  CHECK(test::text_in(old) == (commit ? "new" : "old"));
  CHECK(files().size() == 1);
}

TEST_CASE_METHOD(OldFile, "an output file keeps links and permissions") {
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(old, private_file);
  fs::create_symlink("file", path / "link");
  OutputFile file(path / "link");
  file.write("new");
  file.commit();
  CHECK(fs::is_symlink(path / "link"));
  CHECK(test::text_in(old) == "new");
  CHECK(fs::status(old).permissions() == private_file);
}

TEST_CASE_METHOD(OldFile, "an output file keeps its owner and group") {
  constexpr uid_t owner = 1234;
  constexpr gid_t group = 5678;
  if (chown(old.c_str(), owner, group) != 0) {
    WARN("Not tested: this user cannot give a file away");
    return;
  }
  OutputFile(old).commit();
  struct stat status {};
  REQUIRE(stat(old.c_str(), &status) == 0);
  CHECK(std::pair(status.st_uid, status.st_gid) == std::pair(owner, group));
}

TEST_CASE_METHOD(OldFile, "a file that the process has open is written where it stands") {
  const os::File held(std::fopen(old.c_str(), "ab"));
  const std::string name = "/dev/fd/" + std::to_string(fileno(held.get()));
  fs::create_symlink(name, path / "link");
  for (const fs::path& way : {fs::path(name), path / "link"}) {
    OutputFile file(way);
    file.write(" new");
    file.commit();
  }
  CHECK(test::text_in(old) == "old new new");
}

TEST_CASE_METHOD(OldFile, "a path that cannot be written is refused up front") {
  fs::create_symlink("loop", path / "loop");
  CHECK_THROWS_WITH(OutputFile::check(path), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(OutputFile::check(path / "a" / "b"), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(OutputFile::check(old / "b"), ContainsSubstring("Not a directory"));
  CHECK_THROWS_WITH(OutputFile::check(path / "loop"), ContainsSubstring("symbolic links"));
  CHECK_THROWS_WITH(OutputFile::check(""), ContainsSubstring("No such file"));
}

TEST_CASE_METHOD(OldFile, "a signal leaves no trace of an unfinished output file") {
  const int signal = GENERATE(SIGHUP, SIGINT, SIGTERM, SIGABRT, SIGSEGV, SIGBUS, SIGPIPE, SIGXCPU);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    std::signal(signal, SIG_DFL);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    OutputFile file(old);
    const OutputFile archive(old);
    file.write("new");
    if (files().size() == 3) std::raise(signal);
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == signal));
  CHECK(test::text_in(old) == "old");
  CHECK(files().size() == 1);
}

}  // namespace fftsmith::tools
