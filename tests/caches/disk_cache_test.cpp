#include "runtime/caches/disk_cache.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <functional>

#include "runtime/caches/recent.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/folder.hpp"

namespace fftsmith::test {
namespace {

Bytes value_of(int number, std::size_t size = 1000) {
  return Bytes(size, static_cast<std::byte>(number));
}

pid_t in_a_process(const std::function<bool()>& succeeds) {
  const pid_t child = fork();
  if (child == 0) std::_Exit(succeeds() ? 0 : 1);
  return child;
}

bool succeeded(pid_t child) {
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

TEST_CASE("Cache: memory keeps what was used last, within its weight") {
  Recent<int> recent(10);
  recent.insert("a", 1, 4);
  recent.insert("b", 2, 4);
  CHECK(recent.insert("a", 9, 4) == 1);
  recent.insert("c", 3, 4);
  CHECK(recent.find("a") == 1);
  CHECK(!recent.find("b"));
  CHECK(recent.insert("too heavy", 4, 11) == 4);
  CHECK(!recent.find("too heavy"));
  CHECK(recent.items().size() == 2);
}

TEST_CASE("Cache: memory follows a weight that changes, and limits that do") {
  Recent<int> recent(10, 3);
  for (const char* key : {"a", "b", "c", "d"}) recent.insert(key, 1, 2);
  CHECK(!recent.find("a"));
  recent.insert("b", 1, 7);
  CHECK(!recent.find("c"));
  CHECK(recent.items().size() == 2);
  recent.set_limits({.weight = 10, .count = 1});
  REQUIRE(recent.items().size() == 1);
  CHECK(recent.items().front().key == "b");
  CHECK(recent.items().front().weight == 7);
}

TEST_CASE_METHOD(Folder, "Cache: the folder is the option's, the variable's, or none") {
  unsetenv("FFTSMITH_CACHE");
  CHECK(!DiskCache(Options{}).make_ready());
  setenv("FFTSMITH_CACHE", (path / "by/variable").c_str(), 1);
  CHECK(DiskCache({.cache_directory = path / "by/option"}).make_ready());
  CHECK(fs::exists(path / "by/option"));
  CHECK(!fs::exists(path / "by/variable"));
  CHECK(DiskCache(Options{}).make_ready());
  CHECK(fs::exists(path / "by/variable"));
  unsetenv("FFTSMITH_CACHE");
}

TEST_CASE_METHOD(Folder, "Cache: an entry that is cut, changed or another key's is not loaded") {
  const DiskCache cache({.cache_directory = path});
  cache.store("one", value_of(1, 20));
  const fs::path file = files().at(0);
  const std::string whole = text_in(file);
  CHECK(cache.load("one") == value_of(1, 20));

  for (std::size_t i = 0; i < whole.size(); ++i) {
    put(file, whole.substr(0, i));
    REQUIRE(cache.load("one").empty());
    put(file, whole.substr(0, i) + static_cast<char>(whole[i] ^ 4) + whole.substr(i + 1));
    REQUIRE(cache.load("one").empty());
  }
  put(file, whole + "more");
  CHECK(cache.load("one").empty());

  // As if the two keys had one hash.
  fs::remove(file);
  cache.store("two", value_of(2, 20));
  fs::rename(files().at(0), file);
  CHECK(cache.load("one").empty());

  cache.store("one", value_of(1, 20));
  CHECK(text_in(file) == whole);
}

TEST_CASE_METHOD(Folder, "Cache: the limit removes the entries unused longest, and nothing else") {
  const std::vector<fs::path> others{path / "notes.fftsmith", path / "0123456789abcdef",
                                     path / "0123456789abcdef.fftsmith/inside"};
  fs::create_directory(others.back().parent_path());
  for (const fs::path& other : others) put(other, std::string(9000, 'x'));

  const DiskCache cache({.cache_directory = path, .max_cache_bytes = 2500});
  cache.store("a", value_of(1));
  cache.store("b", value_of(2));
  CHECK(cache.load("a") == value_of(1));
  cache.store("c", value_of(3));
  cache.store("too large", value_of(4, 2500));
  CHECK(cache.load("a") == value_of(1));
  CHECK(cache.load("b").empty());
  CHECK(cache.load("c") == value_of(3));
  CHECK(files().size() == others.size() + 2);
  for (const fs::path& other : others) CHECK(fs::file_size(other) == 9000);
}

TEST_CASE_METHOD(Folder, "Cache: a folder that is full, read-only or impossible is no error") {
  const DiskCache cache({.cache_directory = path});
  cache.store("old", value_of(1));
  CHECK(succeeded(in_a_process([&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit room{500, 500};
    setrlimit(RLIMIT_FSIZE, &room);
    cache.store("old", value_of(2));
    cache.store("new", value_of(2));
    return cache.load("old") == value_of(1) && cache.load("new").empty();
  })));

  fs::permissions(path, fs::perms{0555});
  fs::permissions(files().at(0), fs::perms{0444});
  CHECK(succeeded(in_a_process([&] {
    constexpr uid_t nobody = 65534;
    if (chdir(path.c_str()) != 0 || (getuid() == 0 && setuid(nobody) != 0)) return false;
    const DiskCache here({.cache_directory = "."});
    here.store("new", value_of(2));
    return !here.make_ready() && here.load("old") == value_of(1);
  })));
  fs::permissions(path, fs::perms::owner_all);
  CHECK(files().size() == 1);

  const DiskCache under_a_file({.cache_directory = files().at(0) / "folder"});
  CHECK(!under_a_file.make_ready());
  CHECK(under_a_file.load("old").empty());
}

TEST_CASE_METHOD(Folder, "Cache: processes that store, load and evict at once see whole entries") {
  const DiskCache cache({.cache_directory = path, .max_cache_bytes = 350'000});
  std::vector<pid_t> children(4);
  for (pid_t& child : children) {
    child = in_a_process([&] {
      for (int turn = 0; turn < 100; ++turn) {
        const int key = turn % 5;
        const Bytes loaded = cache.load(std::to_string(key));
        if (!loaded.empty() && loaded != value_of(key, 100'000)) return false;
        cache.store(std::to_string(key), value_of(key, 100'000));
      }
      return true;
    });
  }
  for (const pid_t child : children) CHECK(succeeded(child));
  CHECK(!files().empty());
  CHECK(files().size() <= 3);
}

}  // namespace fftsmith::test
