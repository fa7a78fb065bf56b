#include "tools/command/files/npz.hpp"

#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <exception>
#include <map>
#include <stdexcept>
#include <vector>

namespace fftsmith::tools {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

[[noreturn]] void fail_archive(std::string_view cause) {
  throw std::runtime_error(
      fmt::format("the archive is damaged, cut short or unreadable ({})", cause));
}

class MemberBuffer final : public std::streambuf {
 public:
  MemberBuffer(Archive archive, const zip_stat_t& member)
      : archive_(std::move(archive)),
        index_(member.index),
        size_(static_cast<off_type>(member.size)) {
    rewind();
  }

 private:
  void rewind() {
    file_.reset(zip_fopen_index(archive_.get(), index_, 0));
    if (!file_) fail_archive(zip_strerror(archive_.get()));
    end_ = 0;
    setg(nullptr, nullptr, nullptr);
  }

  off_type inflate(char* to, std::size_t most) {
    const zip_int64_t count = zip_fread(file_.get(), to, most);
    if (count < 0) fail_archive(zip_file_strerror(file_.get()));
    end_ += count;
    if (end_ > size_ || (count == 0 && end_ < size_)) fail_archive("an array has the wrong size");
    return count;
  }

  int_type underflow() override {
    setg(buffer_.data(), buffer_.data(), buffer_.data() + inflate(buffer_.data(), buffer_.size()));
    // libzip compares the checksum in the read after the last.
    if (char beyond = 0; end_ == size_) inflate(&beyond, 1);
    return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
  }

  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override {
    const off_type here = end_ - (egptr() - gptr());
    const off_type target = offset + (from == std::ios::cur   ? here
                                      : from == std::ios::end ? size_
                                                              : 0);
    if (target < 0 || target > size_) return -1;
    if (target < end_ - (egptr() - eback())) rewind();
    while (end_ < target) underflow();
    setg(eback(), egptr() - (end_ - target), egptr());
    return target;
  }

  Archive archive_;
  zip_uint64_t index_;
  off_type size_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_{nullptr, zip_fclose};
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
  /// Where the buffer ends in the member.
  off_type end_ = 0;
};

/// Lets libzip write a new archive to an OutputFile, since it would leave a temporary file of its
/// own after a signal. An exception must not pass through libzip, and waits in `failure`.
struct Sink {
  OutputFile& file;
  std::exception_ptr failure{};
  zip_uint64_t position = 0;
  zip_uint64_t size = 0;

  zip_int64_t obey(void* data, zip_uint64_t length, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_WRITE:
        file.write({static_cast<const char*>(data), length});
        size = std::max(size, position += length);
        return static_cast<zip_int64_t>(length);
      case ZIP_SOURCE_SEEK_WRITE:
        position = static_cast<zip_uint64_t>(
            zip_source_seek_compute_offset(position, size, data, length, nullptr));
        file.seek(position);
        return 0;
      case ZIP_SOURCE_TELL_WRITE:
        return static_cast<zip_int64_t>(position);
      default:
        return 0;
    }
  }

  static zip_int64_t call(void* self, void* data, zip_uint64_t length,
                          zip_source_cmd_t command) try {
    return static_cast<Sink*>(self)->obey(data, length, command);
  } catch (const std::exception&) {
    static_cast<Sink*>(self)->failure = std::current_exception();
    return -1;
  }
};

}  // namespace

void require_npz() {}

NpzMember open_npz(const std::filesystem::path& path, const std::string& name,
                   const std::string& flag) {
  int code = 0;
  Archive archive(zip_open(path.string().c_str(), ZIP_RDONLY, &code), zip_discard);
  if (!archive) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> owner(&error, zip_error_fini);
    fail_archive(zip_error_strerror(&error));
  }
  const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive.get(), 0));
  std::vector<std::string> names;
  std::map<std::string, zip_stat_t> arrays;
  for (zip_uint64_t index = 0; index < count; ++index) {
    zip_stat_t member;
    if (zip_stat_index(archive.get(), index, 0, &member) != 0)
      fail_archive(zip_strerror(archive.get()));
    const std::string_view file = member.name;
    if (file.ends_with(".npy"))
      arrays[names.emplace_back(file.substr(0, file.size() - 4))] = member;
  }
  if (names.empty()) throw std::runtime_error("it is a zip archive with no .npy file in it");
  const auto found = name.empty() && names.size() == 1 ? arrays.begin() : arrays.find(name);
  if (found == arrays.end()) {
    throw std::runtime_error(fmt::format(
        "it holds {}; choose with {} from {}",
        name.empty() ? "several arrays" : fmt::format("no array {:?}", name), flag, names));
  }
  return {std::make_unique<MemberBuffer>(std::move(archive), found->second), found->second.size,
          count > 1};
}

void write_npz(const std::filesystem::path& npy, OutputFile& archive) {
  using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
  Sink sink{archive};
  Source target(zip_source_function_create(Sink::call, &sink, nullptr), zip_source_free);
  Archive zip(zip_open_from_source(target.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  if (!zip) throw std::bad_alloc();
  const auto check = [&](bool succeeded) {
    if (sink.failure) std::rethrow_exception(sink.failure);
    if (!succeeded)
      throw std::runtime_error(
          fmt::format("cannot write the archive: {}", zip_strerror(zip.get())));
  };
  // Each call that succeeds takes over what it was given.
  std::ignore = target.release();
  Source array(zip_source_file(zip.get(), npy.string().c_str(), 0, 0), zip_source_free);
  check(array && zip_file_add(zip.get(), "arr_0.npy", array.get(), 0) == 0);
  std::ignore = array.release();
  check(zip_set_file_compression(zip.get(), 0, ZIP_CM_STORE, 0) == 0);
  if (zip_close(zip.get()) == 0) std::ignore = zip.release();
  check(!zip);
}

}  // namespace fftsmith::tools
