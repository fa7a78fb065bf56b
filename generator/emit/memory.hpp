#pragma once

#include <string>

#include "generator/emit/draft.hpp"

namespace fftsmith {

/// Declares the arguments `name` and `name_offset` for one plane of a side, and the field `name`:
/// its element 0, or for a callback that addresses it the buffer's base.
void add_buffer(Draft& draft, const std::string& pointer, const std::string& name, const Side& side,
                Precision precision, bool imaginary, bool is_unaliased);

/// The one way from kernel text to a side's memory: for chains of links, for vectors of lanes and
/// for conversions. `at` is an offset in elements, and plane 1 holds planar imaginary parts.
class Memory : public Port {
 public:
  /// Declares the arguments. `may_alias` keeps `restrict` off them.
  Memory(Draft& draft, const Port& port, bool may_alias = false);

  [[nodiscard]] int planes() const { return side.format == Format::planar ? 2 : 1; }
  /// The pointer to a plane's element 0.
  [[nodiscard]] std::string base(int plane = 0) const;
  /// The OpenCL C type of `width` numbers as they are stored.
  [[nodiscard]] std::string type(Int width) const;

  /// An expression of `width` stored numbers from an element on, and the statement that writes
  /// them. If there is an `aligned` and it is true at run time, their address is a multiple of
  /// their size.
  std::string read(Int width, int plane, const std::string& at, const std::string& aligned = "");
  std::string write(Int width, int plane, const std::string& at, const std::string& value,
                    const std::string& aligned = "");
  /// An expression of `width` stored numbers as `real_t` values, and the reverse.
  std::string decoded(Int width, const std::string& numbers);
  std::string encoded(Int width, const std::string& value);

  /// Returns the `pair_t` at `at`, or stores `v` there; by the callback if the side has one.
  Statements access();

 private:
  [[nodiscard]] std::string name(int plane = 0) const;
  [[nodiscard]] std::string pointer(const std::string& pointee, int plane,
                                    const std::string& at) const;
  /// The same numbers as a value that can be assigned, if there is a quick way to say so.
  std::string in_place(Int width, int plane, const std::string& at, bool may_be_packed);
  /// The `pair_t` at an offset, and the statements that store `v` there.
  std::string value_at(const std::string& at);
  Statements store_at(const std::string& at);
  Statements at_place();
  Statements by_callback();
  Statements in_cluster();

  Draft& draft_;
  std::string space_;
};

}  // namespace fftsmith
