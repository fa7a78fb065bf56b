#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generator/codelet/print.hpp"
#include "generator/emit/launch.hpp"
#include "generator/emit/writer.hpp"

namespace fftsmith {

using Constants = std::vector<std::pair<const char*, Int>>;

/// A kernel's program while it is written. Its parts ask for arguments, tables and helper functions
/// as they need them. Helpers reach every argument through one struct, `io`.
class Draft {
 public:
  /// `lanes` is the number of transforms in a `complex_t`. `reach` is how far beyond the problem's
  /// own dimensions the kernel indexes.
  Draft(const Problem& problem, const DeviceProfile& profile, Int lanes, Int reach = 0);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Int lanes() const { return lanes_; }
  /// Whether indices need 64 bits.
  [[nodiscard]] bool is_wide() const { return wide_; }
  [[nodiscard]] bool limits_registers() const { return register_limit_ > 0; }
  [[nodiscard]] std::string real(Exact value) const;
  /// Of a `complex_t`.
  [[nodiscard]] Parts parts() const;
  /// The name of a function of complex.cl, in its form for `complex_t`.
  [[nodiscard]] std::string for_lanes(const std::string& function) const;
  /// A `pair_t` expression as a `complex_t`.
  [[nodiscard]] std::string spread(const std::string& pair) const;

  /// An expression of `width` numbers of a side's memory as `real_t` values, and the reverse.
  std::string decoded(const Side& side, Int width, const std::string& stored);
  std::string encoded(const Side& side, Int width, const std::string& value);

  void add_parameter(const std::string& declaration, Argument argument);
  void add_field(const std::string& type, const std::string& name, const std::string& value);
  /// Declares the arguments `name` and `name_offset` for one plane of a side, and the field `name`:
  /// its element 0, or for a callback the buffer's base.
  void add_buffer(const std::string& pointer, const std::string& name, const Side& side,
                  bool imaginary, bool is_unaliased);
  /// Declared at the top of the kernel function.
  void add_local_array(const std::string& type, const std::string& name, Int count,
                       Int element_bytes);
  // These return the expression that helpers use.
  std::string table(const std::string& name, Table table);
  std::string inverse_flag();

  /// True the first time that it is asked about a name.
  bool needs_defining(const std::string& name) { return defined_.insert(name).second; }
  Writer& helpers() { return helpers_; }
  /// Adds a file of kernels_templates/ to the helpers, below the macros that it expects.
  void add_template(std::string_view text, const Constants& constants);
  /// Defines `complex_t name(io, place, n)`, whose lanes are a `pair_t` expression of each `place`.
  void define_for_lines(const std::string& name, const std::string& parameter,
                        const std::string& pair);

  void note_barrier() { has_barrier_ = true; }
  /// Asks NVIDIA's compiler to give a work-item no more registers than this.
  void limit_registers(Int count) { register_limit_ = count; }

  /// Completes the outline's source, buffers and local memory. `notes` go into the header comment.
  Launch finish(const Heading& heading, StepOutline outline, const std::vector<std::string>& notes,
                const Writer& body);

 private:
  void write_types(Writer& out) const;
  [[nodiscard]] std::string kernel_text(const std::string& name, const StepOutline& outline,
                                        Int rows, const Writer& body) const;

  const Problem& problem_;
  Int max_launch_items_;
  Int lanes_;
  bool wide_;
  std::vector<Argument> arguments_;
  std::vector<std::string> parameters_;
  std::vector<std::string> fields_;
  std::vector<std::string> field_values_;
  std::vector<std::string> local_arrays_;
  Int local_bytes_ = 0;
  Int register_limit_ = 0;
  bool has_barrier_ = false;
  Table small_tables_{};
  std::set<std::string> defined_;
  Writer helpers_;
};

/// "float" or "double".
std::string scalar_type(Precision precision);

/// The OpenCL C type of `width` numbers in a side's memory: 1, 2 or as many as there are lanes.
std::string stored_type(const Side& side, Int width);

}  // namespace fftsmith
