#include "runtime/driver/cuda/ptx.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "generator/model/fail.hpp"

namespace fftsmith::driver::cuda {
namespace {

using Word = std::string_view;

/// Directives, state spaces and types, each between dots.
constexpr Word known_directives =
    ".version.target.address_size.entry.func.visible.weak.reqntid.maxntid.minnctapersm.maxnreg"
    ".pragma.branchtargets.param.reg.local.const.global.ptr.align.v2.v4.pred"
    ".b8.b16.b32.b64.u8.u16.u32.u64.s8.s16.s32.s64.f16.f32.f64.";
constexpr std::array<Word, 4> known_registers{"%tid", "%ntid", "%ctaid", "%nctaid"};

/// OpenCL's driver passes a launch's offsets and its count of groups in these.
const std::map<Word, Word>& environment_registers() {
  static const auto& values = *new std::map<Word, Word>{
      {"%envreg0", "0"},         {"%envreg1", "0"},         {"%envreg2", "0"},
      {"%envreg3", "0"},         {"%envreg4", "0"},         {"%envreg5", "0"},
      {"%envreg6", "%nctaid.x"}, {"%envreg7", "%nctaid.y"}, {"%envreg8", "%nctaid.z"}};
  return values;
}

constexpr Word local_memory = "fftsmith_local_memory";
/// That of OpenCL C's widest type.
constexpr Int local_alignment = 128;

/// The assembler may move a load of read-only memory ahead of the wait alone, but not ahead of an
/// exit that it cannot foresee. The clock takes centuries to get there.
constexpr Word wait_for_predecessor = R"(
	griddepcontrol.wait;
	{
	.reg .u64 now;
	.reg .pred never;
	mov.u64 now, %clock64;
	setp.eq.u64 never, now, 0xffffffffffffffff;
	@never exit;
	})";

[[noreturn]] void refuse(Word what, Word word) {
  fail(ErrorCode::build_failed,
       "NVIDIA's OpenCL compiled a kernel with the {} {:?}, and fftsmith does not know that CUDA "
       "runs it rightly; use OpenCL with this driver",
       what, word.substr(0, 60));
}

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' ||
         c == '.';
}

Int number_in(Word word) {
  std::uint32_t number = 0;
  if (const auto read = std::from_chars(word.data(), word.data() + word.size(), number);
      read.ec != std::errc() || read.ptr != word.data() + word.size())
    refuse("size", word);
  return number;
}

/// Copies the text word by word.
class Translator {
 public:
  Translator(Word text, bool overlaps) : rest_(text), overlaps_(overlaps) {}

  Ptx run() {
    // What follows the kernels is for OpenCL's driver alone.
    for (Word word = next(); !word.empty() && word != ".metadata_section"; word = next())
      take(word);
    if (!has_local_memory_) refuse("beginning", out_.text);
    return std::move(out_);
  }

 private:
  /// A name or number, a string, or any other character. Spaces are copied, and comments dropped.
  Word next() {
    for (;;) {
      const std::size_t spaces = std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size());
      out_.text += advance(spaces);
      if (!rest_.starts_with("//")) break;
      advance(rest_.find('\n'));
    }
    if (rest_.starts_with('"')) return advance(std::min(rest_.find('"', 1), rest_.size()) + 1);
    const auto length = std::ranges::find_if_not(rest_, is_in_word) - rest_.begin();
    return advance(std::max<std::size_t>(as_size(length), 1));
  }

  Word advance(std::size_t length) {
    const Word passed = rest_.substr(0, length);
    rest_.remove_prefix(passed.size());
    return passed;
  }

  void take(Word word) {
    if (previous_ == ".ptr" && word != ".global") refuse("kind of argument", word);
    if (word == ".shared") return move_to_local_memory();
    if (word.starts_with('.')) note_directive(word);
    if (word.starts_with('%')) {
      out_.text += register_for(word);
    } else if (const auto array = local_offsets_.find(word); array != local_offsets_.end()) {
      out_.text += fmt::format("{}+{}", local_memory, array->second);
    } else {
      out_.text += word;
    }

    if (word == ";") declares_registers_ = false;
    if (previous_ == ".address_size" && word == "64") {
      out_.text +=
          fmt::format("\n.extern .shared .align {} .b8 {}[];", local_alignment, local_memory);
      has_local_memory_ = true;
    }
    if (word == "{" && std::exchange(is_in_heading_, false) && overlaps_)
      out_.text += wait_for_predecessor;
    previous_ = word;
  }

  void note_directive(Word word) {
    // One word may hold several, as in ".reg.b32".
    for (Word left = word; !left.empty();) {
      const Word one = left.substr(0, left.find('.', 1));
      if (known_directives.find(std::string(one) + '.') == Word::npos) refuse("directive", one);
      declares_registers_ = declares_registers_ || one == ".reg";
      left.remove_prefix(one.size());
    }
    if (word == ".entry") {
      is_in_heading_ = true;
      parameters_ = 0;
    }
    if (word == ".param" && is_in_heading_)
      out_.most_parameters = std::max(out_.most_parameters, ++parameters_);
  }

  Word register_for(Word word) {
    const Word name = word.substr(0, word.find('.'));
    // "%r<9>" declares %r0 to %r8.
    if (declares_registers_) (rest_.starts_with('<') ? numbered_ : single_).insert(name);
    if (declares_registers_ || single_.contains(name) ||
        numbered_.contains(name.substr(0, name.find_last_not_of("0123456789") + 1)) ||
        std::ranges::count(known_registers, name) > 0)
      return word;
    const auto known = environment_registers().find(word);
    if (known == environment_registers().end()) refuse("register", word);
    return known->second;
  }

  /// Drops the rest of ".shared .align 8 .b8 name[64];", and finds the array a place.
  void move_to_local_memory() {
    if (const Word word = next(); word != ".align") refuse("kind of local memory", word);
    const Int alignment = number_in(next());
    const Word type = next();
    if (alignment == 0 || local_alignment % alignment != 0 || type.size() < 3)
      refuse("kind of local memory", type);
    Int bytes = number_in(type.substr(2)) / 8;
    const Word name = next();
    Word end = next();
    if (end == "[") {
      bytes *= number_in(next());
      if (next() == "]") end = next();
    }
    if (end != ";") refuse("kind of local memory", name);
    local_offsets_[name] = round_up(out_.local_bytes, alignment);
    out_.local_bytes = local_offsets_[name] + bytes;
  }

  Word rest_;
  bool overlaps_;
  Ptx out_;
  Word previous_;
  bool has_local_memory_ = false;
  /// Between ".entry" and its body.
  bool is_in_heading_ = false;
  std::size_t parameters_ = 0;
  bool declares_registers_ = false;
  std::set<Word> single_, numbered_;
  std::map<Word, Int> local_offsets_;
};

}  // namespace

Ptx for_cuda(std::string_view compiled, bool overlaps) {
  return Translator(compiled.substr(0, compiled.find('\0')), overlaps).run();
}

}  // namespace fftsmith::driver::cuda
