#pragma once

// How the library's small types look in Python: enumerators are strings, and handles integers.

#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "fftsmith/fftsmith.hpp"

namespace fftsmith::python {

namespace nb = nanobind;

template <std::size_t Size>
struct Word {
  constexpr Word(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  char text[Size]{};
};

/// The words are in the order of the enumerators, up to `Last`.
template <auto Last, Word... Words>
struct EnumCaster {
  static_assert(static_cast<std::size_t>(Last) + 1 == sizeof...(Words));
  static constexpr std::array<const char*, sizeof...(Words)> words{Words.text...};

  using Value = decltype(Last);
  template <class T>
  using Cast = nb::detail::movable_cast_t<T>;
  static constexpr auto Name =
      nb::detail::const_name("typing.Literal[") +
      nb::detail::concat(nb::detail::const_name("'") + nb::detail::const_name(Words.text) +
                         nb::detail::const_name("'")...) +
      nb::detail::const_name("]");
  template <class>
  static constexpr bool can_cast() {
    return true;
  }

  bool from_python(nb::handle source, std::uint32_t, nb::detail::cleanup_list*) noexcept {
    std::string_view word;
    if (!nb::try_cast(source, word)) return false;
    const auto found = std::find(words.begin(), words.end(), word);
    value = static_cast<Value>(found - words.begin());
    return found != words.end();
  }

  static nb::handle from_cpp(Value given, nb::rv_policy, nb::detail::cleanup_list*) noexcept {
    return PyUnicode_FromString(words[static_cast<std::size_t>(given)]);
  }

  explicit operator Value&() { return value; }
  explicit operator Value&&() { return std::move(value); }

  Value value{};
};

/// Also takes NumPy's types, where a complex one stands for its parts.
template <auto Last, Word... Words>
struct DtypeCaster : EnumCaster<Last, Words...> {
  using Base = EnumCaster<Last, Words...>;
  static constexpr auto Name =
      Base::Name + nb::detail::io_name(" | numpy.dtype[typing.Any] | type[numpy.generic]", "");

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): casters are not virtual
  bool from_python(nb::handle source, std::uint32_t flags,
                   nb::detail::cleanup_list* cleanup) noexcept try {
    if (nb::isinstance<nb::str>(source)) return Base::from_python(source, flags, cleanup);
    const nb::module_ numpy = nb::module_::import_("numpy");
    if (!source.is_type() && !nb::isinstance(source, numpy.attr("dtype"))) return false;
    const nb::object array = numpy.attr("empty")(0, source);
    if (nb::cast<int>(array.attr("ndim")) != 1) return false;
    const nb::object dtype = array.attr("real").attr("dtype");
    // Unlike its name, its text tells of a foreign byte order.
    return Base::from_python(nb::str(dtype), flags, cleanup);
  } catch (...) {
    return false;
  }
};

/// Takes any sequence, and gives a tuple.
template <class Item>
struct TupleCaster : nb::detail::list_caster<std::vector<Item>, Item> {
  static constexpr auto Name = nb::detail::io_name("collections.abc.Sequence[", "tuple[") +
                               nb::detail::make_caster<Item>::Name +
                               nb::detail::io_name("]", ", ...]");

  static nb::handle from_cpp(const std::vector<Item>& items, nb::rv_policy policy,
                             nb::detail::cleanup_list* cleanup) noexcept {
    const nb::object list = nb::steal(
        nb::detail::list_caster<std::vector<Item>, Item>::from_cpp(items, policy, cleanup));
    return list ? PyList_AsTuple(list.ptr()) : nullptr;
  }
};

/// Any object, which signatures show as a `Type`. Its taker converts it, and so can say which
/// argument is wrong.
template <class Type>
struct Unchecked {
  nb::handle object;
};

}  // namespace fftsmith::python

namespace nanobind::detail {

template <class Type>
struct type_caster<fftsmith::python::Unchecked<Type>> {
  NB_TYPE_CASTER(fftsmith::python::Unchecked<Type>, make_caster<Type>::Name)

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    value.object = source;
    return true;
  }
};

#define FFTSMITH_WORDS(caster, last, ...)      \
  template <>                                  \
  struct type_caster<decltype(fftsmith::last)> \
      : fftsmith::python::caster<fftsmith::last, __VA_ARGS__> {}

FFTSMITH_WORDS(DtypeCaster, Precision::float64, "float32", "float64");
FFTSMITH_WORDS(EnumCaster, Direction::inverse, "forward", "inverse");
FFTSMITH_WORDS(EnumCaster, Placement::in_place, "out_of_place", "in_place");
FFTSMITH_WORDS(EnumCaster, Norm::none, "backward", "ortho", "forward", "none");
FFTSMITH_WORDS(EnumCaster, Kind::real, "complex", "real_to_complex", "complex_to_real", "dct1",
               "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4", "real");
FFTSMITH_WORDS(DtypeCaster, Scalar::uint64, "bool", "int8", "uint8", "int16", "uint16", "int32",
               "int64", "float16", "bfloat16", "float32", "float64", "uint32", "uint64");
FFTSMITH_WORDS(EnumCaster, ConvolutionMode::spectral, "full", "same", "valid", "circular",
               "spectral");
FFTSMITH_WORDS(EnumCaster, Quantity::decibels, "value", "magnitude", "power", "decibels");
FFTSMITH_WORDS(EnumCaster, Center::reflect, "none", "zeros", "reflect");
FFTSMITH_WORDS(EnumCaster, WindowKind::bartlett, "rectangular", "hann", "hamming", "blackman",
               "blackman_harris", "flat_top", "bartlett");
FFTSMITH_WORDS(EnumCaster, FunctionForm::item, "local", "held", "item");
FFTSMITH_WORDS(EnumCaster, Schedule::lanes, "automatic", "cooperative", "lanes");
FFTSMITH_WORDS(EnumCaster, Effort::adaptive, "estimate", "measure", "quick", "adaptive");
FFTSMITH_WORDS(EnumCaster, ErrorCode::cuda_failed, "invalid_transform", "invalid_argument",
               "invalid_buffer", "no_double", "does_not_fit", "build_failed", "opencl_failed",
               "invalid_tuning", "wrong_results", "cuda_failed");

#undef FFTSMITH_WORDS

/// Lengths, strides and the like are tuples, as NumPy's are.
template <std::integral Number>
struct type_caster<std::vector<Number>> : fftsmith::python::TupleCaster<Number> {};

template <>
struct type_caster<std::vector<fftsmith::Kind>> : fftsmith::python::TupleCaster<fftsmith::Kind> {};

/// A window. NumPy converts it, which is quick for an array and tells real numbers from complex.
template <>
struct type_caster<std::vector<double>> : fftsmith::python::TupleCaster<double> {
  static constexpr auto Name =
      io_name("collections.abc.Collection[float] | None", "tuple[float, ...]");

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): casters are not virtual
  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept try {
    value.clear();
    if (source.is_none()) return true;
    const object array = module_::import_("numpy").attr("asarray")(source);
    const str kind(array.attr("dtype").attr("kind"));
    if (cast<int>(array.attr("ndim")) != 1 || std::strchr("biuf", *kind.c_str()) == nullptr)
      return false;
    const bytes doubles(array.attr("astype")("float64").attr("tobytes")());
    value.resize(doubles.size() / sizeof(double));
    std::copy_n(doubles.c_str(), doubles.size(), reinterpret_cast<char*>(value.data()));
    return true;
  } catch (...) {
    return false;
  }
};

template <>
struct type_caster<std::vector<std::vector<double>>>
    : fftsmith::python::TupleCaster<std::vector<double>> {};

/// The `int_ptr` of a pyopencl object.
template <class Raw>
struct type_caster<fftsmith::Borrowed<Raw>> {
  NB_TYPE_CASTER(fftsmith::Borrowed<Raw>, const_name("int"))

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    std::intptr_t address = 0;
    if (!try_cast(source, address)) return false;
    value = reinterpret_cast<Raw>(address);  // NOLINT(performance-no-int-to-ptr)
    return true;
  }

  static handle from_cpp(Value borrowed, rv_policy, cleanup_list*) noexcept {
    return PyLong_FromVoidPtr(borrowed.get());
  }
};

/// A buffer and an offset.
template <>
struct type_caster<fftsmith::BufferView> {
  using Pair = std::pair<fftsmith::Borrowed<cl_mem>, std::size_t>;
  NB_TYPE_CASTER(fftsmith::BufferView, make_caster<Pair>::Name)

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    Pair pair;
    if (!try_cast(source, pair)) return false;
    value = {pair.first.get(), pair.second};
    return true;
  }

  static handle from_cpp(Value view, rv_policy policy, cleanup_list* cleanup) noexcept {
    return make_caster<Pair>::from_cpp(Pair(view.memory(), view.offset()), policy, cleanup);
  }
};

/// Each is a name, a buffer's address or None, and otherwise a number.
template <class Memory>
struct type_caster<std::vector<fftsmith::NamedArgument<Memory>>> {
  using Given = std::vector<std::tuple<std::string, std::optional<std::intptr_t>,
                                       std::variant<std::int64_t, std::uint64_t, double>>>;
  NB_TYPE_CASTER(std::vector<fftsmith::NamedArgument<Memory>>, make_caster<Given>::Name)

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept try {
    using Pointer = std::conditional_t<std::is_pointer_v<Memory>, Memory, cl_mem>;
    for (const auto& [name, address, number] : cast<Given>(source)) {
      const std::string& its_name = name;
      if (address) {
        value.emplace_back(
            name, reinterpret_cast<Pointer>(*address));  // NOLINT(performance-no-int-to-ptr)
      } else {
        std::visit([&](auto given) { value.emplace_back(its_name, given); }, number);
      }
    }
    return true;
  } catch (...) {
    return false;
  }

  /// Only their default is ever shown.
  static handle from_cpp(const Value&, rv_policy, cleanup_list*) noexcept { return PyTuple_New(0); }
};

}  // namespace nanobind::detail
