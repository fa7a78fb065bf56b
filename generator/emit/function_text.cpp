// A kernel's bodies, wrapped in a function for a user's kernel instead.

#include "generator/emit/function_text.hpp"

#include <algorithm>
#include <span>

#include "generator/emit/draft.hpp"
#include "generator/emit/prefix.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

constexpr const char* barrier = "barrier(CLK_LOCAL_MEM_FENCE);";

/// Lines of a C initialiser.
Statements words_of(const Table& table) {
  constexpr std::size_t in_a_line = 8;
  const std::vector<std::byte> bytes = table.fill();
  std::vector<std::uint32_t> words((bytes.size() + 3) / 4);
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(words)).begin());
  Statements lines;
  for (auto word = words.begin(); word != words.end();) {
    const auto end = word + std::min<std::ptrdiff_t>(words.end() - word, in_a_line);
    lines.push_back(format("{:#010x}{}", fmt::join(word, end, ","), end == words.end() ? "" : ","));
    word = end;
  }
  return lines;
}

/// It goes last, since nobody reads it.
std::string tables_text(const Table& table, bool may_be_global) {
  const Statements words = words_of(table);
  Writer out;
  out.blank();
  if (may_be_global) {
    out.line("#ifdef TABLES_ARE_GLOBAL\nINLINE TABLE const pair_t* find_tables(void) {{");
    out.line("  ulong address;\n  __asm__(\"{{ .global .align 128 .b32 words[] = {{\"");
    for (const std::string& line : words) out.line("    \"{}\"", line);
    out.line("    \"}}; mov.u64 %0, words; }}\" : \"=l\"(address));");
    out.line("  return (TABLE const pair_t*)address;\n}}\n#else");
  }
  out.line("__constant uint table_words[] __attribute__((aligned(128))) = {{\n    {}}};",
           fmt::join(words, "\n    "));
  out.line(
      "INLINE TABLE const pair_t* find_tables(void) {{ return (TABLE const pair_t*)table_words; "
      "}}");
  if (may_be_global) out.line("#endif");
  return out.text();
}

constexpr const char* global_on_nvidia = R"(
// NVIDIA's constant cache serves one address at a time, and work-items want different twiddles.
#if defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)
#define TABLES_ARE_GLOBAL
#define TABLE NVIDIA_GLOBAL
#else
#define TABLE __constant
#endif
)";

class FunctionWriter {
 public:
  FunctionWriter(FunctionPlan plan, const DeviceProfile& profile)
      : plan_(std::move(plan)),
        group_size_(plan_.kernel.parts.front().choice.group_size),
        is_item_(plan_.form == FunctionForm::item),
        is_staged_(plan_.form == FunctionForm::held && !plan_.meets_held_values),
        draft_(draft_of(plan_.kernel.parts, profile)) {
    draft_.make_function(plan_.form == FunctionForm::local || is_staged_ ? "__local" : "__private",
                         plan_.meets_held_values ? group_size_ : 0);
    if (is_item_) draft_.unroll_all();
    calls_ = calls_of(plan_.kernel, draft_, profile, outline_, notes_);
  }

  DeviceFunction write(const std::string& name, const std::string& title) {
    const Draft::Pieces pieces = draft_.pieces();
    Writer function;
    DeviceFunction result{.group_size = as_size(group_size_),
                          .local_bytes = as_size(write_function(function, pieces)),
                          .input_values = as_size(values(false)),
                          .output_values = as_size(values(true))};
    Writer out;
    out.line("// Written by fftsmith: {} as a function.\n// {}", title, outline_.summary);
    for (const std::string& note : notes_) out.line("// {}", note);
    out.line("#define GROUP_SIZE {}\n#define LOCAL_BYTES {}", group_size_, result.local_bytes);
    out.line("#define INPUT_VALUES {}\n#define OUTPUT_VALUES {}", values(false), values(true));
    const bool has_tables = pieces.tables.bytes > 0;
    if (has_tables) out.verbatim(is_item_ ? "#define TABLE __constant" : global_on_nvidia);
    out.blank();
    out.verbatim(pieces.helpers);
    if (has_tables) out.line("\nINLINE TABLE const pair_t* find_tables(void);");
    out.verbatim(function.text());
    if (has_tables) out.verbatim(tables_text(pieces.tables, !is_item_));

    // Whatever the bodies read from global memory is a table.
    Replacements replacements{
        {"the_function", name}, {"__global", name + "_TABLE"}, {"NVIDIA_GLOBAL", "__global"}};
    if (is_item_) replacements.emplace("__local", "__private");
    result.source = with_prefix(out.text(), name + "_", replacements);
    return result;
  }

 private:
  [[nodiscard]] const Side& side(bool stores) const {
    const std::vector<FftKernel>& parts = plan_.kernel.parts;
    return Port((stores ? parts.back() : parts.front()).problem, stores).side;
  }
  [[nodiscard]] std::string type(bool stores) const {
    return side(stores).format == Format::real ? "real_t" : "pair_t";
  }
  [[nodiscard]] Int elements(bool stores) const {
    return stores ? plan_.output_elements : plan_.input_elements;
  }
  [[nodiscard]] Int values(bool stores) const {
    return ceil_div(elements(stores), plan_.form == FunctionForm::held ? group_size_ : 1);
  }

  /// Between the items' values and local memory.
  void stage(Writer& out, bool stores) const {
    out.line("UNROLL for (int r = 0, n = get_local_id(0); r < {}; ++r, n += GROUP_SIZE)",
             values(stores));
    out.line("  if (n < {}) {};", elements(stores),
             stores ? "held_out[r] = out[n]" : "in[n] = held_in[r]");
  }

  /// Returns the bytes of `work`.
  Int write_function(Writer& out, const Draft::Pieces& pieces) const {
    const Precision precision = plan_.kernel.parts.front().problem.precision;
    const Int pair_bytes = complex_bytes(precision);
    // OpenCL C 2.0 would take a bare pointer for a generic one.
    const char* const space = plan_.form == FunctionForm::local ? "__local " : "__private ";
    out.blank();
    if (!is_item_)
      out.line("// Every item of the group must call it. It begins and ends with a barrier.");
    const auto block = out.block("INLINE void the_function({0}const {1}* {3}in, {0}{2}* {3}out{4})",
                                 space, type(false), type(true), is_staged_ ? "held_" : "",
                                 is_item_ ? "" : ", __local pair_t* work");
    Int pairs = 0;
    for (const auto& [name, array] : pieces.local_arrays) {
      if (is_item_) {
        out.line("{} {}[{}];", array.type, name, array.count);
      } else {
        out.line("__local {0}* const {1} = (__local {0}*)(work + {2});", array.type, name, pairs);
        pairs += ceil_div(array.bytes, pair_bytes);
      }
    }
    if (is_staged_) {
      for (const bool stores : {false, true})
        out.line("__local {0}* const {1} = (__local {0}*)(work + {2});", type(stores),
                 stores ? "out" : "in", pairs);
      pairs += ceil_div(std::max(elements(false) * side(false).element_bytes(precision),
                                 elements(true) * side(true).element_bytes(precision)),
                        pair_bytes);
    }
    if (pieces.tables.bytes > 0) out.line("TABLE const pair_t* const tables = find_tables();");
    out.line("const count_t group = 0;\n{}", pieces.io);

    const auto wait = [&] {
      if (!is_item_) out.verbatim(barrier);
    };
    wait();
    if (is_staged_) {
      stage(out, false);
      wait();
    }
    out.verbatim(calls_);
    wait();
    if (is_staged_) {
      stage(out, true);
      wait();
    }
    return is_item_ ? 0 : std::max<Int>(pairs, 1) * pair_bytes;
  }

  FunctionPlan plan_;
  Int group_size_;
  bool is_item_;
  /// The held values pass through local memory.
  bool is_staged_;
  Draft draft_;
  StepOutline outline_;
  Statements notes_;
  std::string calls_;
};

}  // namespace

DeviceFunction emit_function(FunctionPlan plan, const DeviceProfile& profile,
                             const std::string& name, const std::string& title) {
  return FunctionWriter(std::move(plan), profile).write(name, title);
}

}  // namespace fftsmith
