#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generator/codelet/print.hpp"
#include "generator/emit/helpers.hpp"
#include "generator/emit/launch.hpp"
#include "generator/model/mirror.hpp"

namespace fftsmith {

/// A macro that a template expects: a number, or an expression of `io`.
struct Constant {
  Constant(const char* macro, Int number) : name(macro), value(std::to_string(number)) {}
  Constant(const char* macro, const std::string& expression)
      : name(macro),
        value(expression.find(' ') == std::string::npos ? expression : "(" + expression + ")") {}

  const char* name;
  std::string value;
};

using Constants = std::vector<Constant>;

/// A kernel's program while it is written. Its bodies ask for arguments, tables and helper
/// functions as they need them. Functions reach every argument through one struct, `io`.
class Draft : public Helpers {
 public:
  struct LocalArray {
    std::string type;
    std::string count;
    Int bytes = 0;
  };

  /// What a wrapper other than a kernel is made of.
  struct Pieces {
    std::string helpers;
    /// The statement that defines `io`, from `in`, `out`, the local arrays and `tables`.
    std::string io;
    std::map<std::string, LocalArray> local_arrays;
    Table tables;
  };

  /// The kernel works on the problems in turn. `lanes` is the number of lines in a `complex_t`, and
  /// `reach` how far beyond the problems' own dimensions the kernel indexes.
  Draft(const std::vector<const Problem*>& problems, const DeviceProfile& profile, Int lanes,
        Int reach = 0);

  [[nodiscard]] Int lanes() const { return lanes_; }
  /// Whether indices need 64 bits.
  [[nodiscard]] bool is_wide() const { return wide_; }
  /// Whether what it loads and what it stores lie in one memory.
  [[nodiscard]] bool is_in_place() const { return loaded_.shares_memory_with(stored_); }
  /// Whether one of its problems' sides is the only way to its memory.
  [[nodiscard]] bool is_unaliased(const Side& side) const;
  /// What the text calls a side: "in", "out", "between" in local memory, or else "partial".
  [[nodiscard]] std::string name_of(const Side& side) const;
  [[nodiscard]] bool has_callbacks() const {
    return loaded_.callback != nullptr || stored_.callback != nullptr;
  }
  /// The address space of a function's `in` and `out`; empty for a kernel.
  [[nodiscard]] const std::string& function_space() const { return function_space_; }
  void unroll_all() { unrolls_all_ = true; }
  /// Above 0, so many work-items hold those arrays' elements in turn.
  [[nodiscard]] Int holders() const { return holders_; }
  /// Ahead of any body.
  void make_function(const std::string& space, Int holders) {
    function_space_ = space;
    holders_ = holders;
  }
  [[nodiscard]] std::string real(Exact value) const { return literal(value, precision_); }
  /// Of a `complex_t`.
  [[nodiscard]] Parts parts() const { return lanes_ > 1 ? Parts{"lo", "hi"} : Parts{}; }
  /// A function of complex.cl, in its form for `complex_t`.
  std::string use_for_lanes(const std::string& name) {
    return use(lanes_ > 1 ? name + "_lanes" : name);
  }
  /// A `pair_t` expression as a `complex_t`.
  std::string spread(const std::string& pair) {
    return lanes_ > 1 ? use("spread") + "(" + pair + ")" : pair;
  }
  /// Defines `complex_t name(io, place, n)`, whose lanes are a `pair_t` expression of each `place`.
  std::string define_for_lines(const std::string& name, const std::string& parameter,
                               const std::string& pair);
  /// Text that the type of a field needs.
  void begin_with(const std::string& text) { preamble_ += text; }
  void add_macros(const Constants& constants);
  /// Adds a whole file of kernels_templates/, below the macros that it expects.
  void add_template(std::string_view stem, const Constants& constants);

  // Each of these counts once, however often it is given.
  void add_parameter(const std::string& declaration, Argument argument);
  void add_field(const std::string& type, const std::string& name, const std::string& value);
  void add_line_member(const std::string& name);
  /// Declared at the top of the kernel function, with the largest count that is asked for.
  void add_local_array(const std::string& type, const std::string& name, Int count,
                       Int element_bytes);
  /// Makes `group` the number of a cluster of so many work-groups.
  void form_clusters(Int size);
  /// As add_local_array(), for the array `between_t name[BETWEEN]` that a cluster shares out.
  void add_cluster_array(const std::string& type, const std::string& name, Int count,
                         Int element_bytes);
  /// Makes it the kernel of a SharedLaunch, with `io->counters` and `drawn`, and without `group`.
  void add_counters();
  // These return the expression that functions use.
  std::string table(const std::string& name, Table table);
  std::string inverse_flag();
  /// So many for each member of the launch, or just so many if there is no batch.
  std::string for_all_members(Int count);
  /// The coordinates of the point `number` of some dimensions, of which the first is the fastest.
  std::vector<std::string> digits_of(const std::string& number, const std::vector<Dim>& dims);

  void note_barrier() { has_barrier_ = true; }
  /// The statement that makes a group's items wait, and see each other's local or all stores.
  std::string barrier(bool fences_memory = false);
  /// Asks NVIDIA's compiler to give a work-item no more registers than this.
  void limit_registers(Int count) { register_limit_ = count; }

  /// Wraps a kernel round the statements, which have `io` and `group`, and completes the outline's
  /// source, buffers and local memory. `notes` go into the header comment.
  Launch finish(const Heading& heading, StepOutline outline, GroupCount groups,
                const Statements& notes, const Statements& calls);
  [[nodiscard]] Pieces pieces() const;

 private:
  [[nodiscard]] std::string pragma() const;
  [[nodiscard]] std::string types() const;
  [[nodiscard]] std::string io_text() const;
  [[nodiscard]] std::string kernel_text(const std::string& name, const StepOutline& outline,
                                        bool has_rows, const Statements& calls) const;

  const Side& loaded_;
  const Side& stored_;
  /// Of all its problems, each one's loaded side first.
  std::vector<const Side*> sides_;
  /// That of a problem with on_spectrum, or null.
  const FilterSpectrum* called_filter_ = nullptr;
  std::string function_space_;
  bool unrolls_all_ = false;
  Int holders_ = 0;
  Precision precision_;
  Int max_launch_items_;
  Int lanes_;
  bool has_batch_;
  bool wide_ = false;
  Int most_members_ = 1;
  std::string preamble_;
  std::vector<Argument> arguments_;
  Statements parameters_;
  Statements fields_;
  Statements field_values_;
  std::set<std::string> field_names_;
  Statements line_members_;
  std::map<std::string, LocalArray> local_arrays_;
  /// The field of each table, by its name and key.
  std::map<std::string, std::string> tables_;
  Table small_tables_{};
  Int register_limit_ = 0;
  Int cluster_size_ = 1;
  bool has_barrier_ = false;
  bool has_counters_ = false;
};

/// For the parts of one kernel, to which it adds the links that their choices call for.
Draft draft_of(std::vector<FftKernel>& parts, const DeviceProfile& profile);

/// Writes a function for each part, and returns the statements that call them in turn.
std::string calls_of(const FusedKernel& kernel, Draft& draft, const DeviceProfile& profile,
                     StepOutline& outline, Statements& notes);

/// As in an outline.
std::string name_of(Buffer buffer);

/// "float" or "double".
std::string scalar_type(Precision precision);

struct CallbackText {
  /// The user's source, with `fftsmith_load` and `fftsmith_store` as the ways into it.
  std::string text{};
  bool includes_files = false;
};

/// For the sides that a kernel loads and stores, and any filter; empty without callbacks. It begins
/// on `first_line` of the program, and keeps clear of `own_names`, which the kernel defines after
/// it.
CallbackText callback_text(const Side& loaded, const Side& stored, const FilterSpectrum* filter,
                           Precision precision, const std::set<std::string>& own_names,
                           Int first_line);

}  // namespace fftsmith
