#include "tools/command/files/output_file.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <string>

#include "tests/support/catch.hpp"

namespace fftsmith::tools {
namespace {

namespace fs = std::filesystem;

/// A directory with one file, which reads "old".
struct OldFile {
  fs::path directory = fs::temp_directory_path() / ("fftsmith-test-" + std::to_string(getpid()));
  fs::path path = directory / "file";

  OldFile() {
    fs::create_directory(directory);
    std::ofstream(path) << "old";
  }
  ~OldFile() { fs::remove_all(directory); }

  [[nodiscard]] std::string content() const {
    std::ifstream stream(path);
    return {std::istreambuf_iterator<char>(stream), {}};
  }
  [[nodiscard]] std::ptrdiff_t entries() const {
    return std::distance(fs::directory_iterator(directory), {});
  }
};

}  // namespace

TEST_CASE_METHOD(OldFile, "an output file replaces the old one only when committed") {
  const bool commit = GENERATE(false, true);
  {
    OutputFile file(path);
    file.write("new");
    CHECK(content() == "old");
    if (commit) file.commit();
  }
  CHECK(content() == (commit ? "new" : "old"));
  CHECK(entries() == 1);
}

TEST_CASE_METHOD(OldFile, "an output file keeps links and permissions") {
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_file);
  fs::create_symlink("file", directory / "link");
  OutputFile file(directory / "link");
  file.write("new");
  file.commit();
  CHECK(fs::is_symlink(directory / "link"));
  CHECK(content() == "new");
  CHECK(fs::status(path).permissions() == private_file);
}

TEST_CASE_METHOD(OldFile, "a path that cannot be written is refused up front") {
  fs::create_symlink("loop", directory / "loop");
  CHECK_THROWS_WITH(OutputFile::check(directory), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(OutputFile::check(directory / "a" / "b"), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(OutputFile::check(path / "b"), ContainsSubstring("Not a directory"));
  CHECK_THROWS_WITH(OutputFile::check(directory / "loop"), ContainsSubstring("symbolic links"));
  CHECK_THROWS_WITH(OutputFile::check(""), ContainsSubstring("No such file"));
}

TEST_CASE_METHOD(OldFile, "a signal leaves no trace of an unfinished output file") {
  const int signal = GENERATE(SIGHUP, SIGINT, SIGTERM);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    std::signal(signal, SIG_DFL);
    OutputFile file(path);
    file.write("new");
    if (entries() == 2) std::raise(signal);
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == signal));
  CHECK(content() == "old");
  CHECK(entries() == 1);
}

}  // namespace fftsmith::tools
