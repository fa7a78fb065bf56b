#pragma once

// A structure of the library as an immutable Python class. Its constructor, defaults, attributes,
// repr, pickle and type stub all come from one list of its fields.

#include <string>
#include <tuple>
#include <type_traits>

#include "python/native/casters.hpp"

namespace fftsmith::python {

template <class Record, class Value>
struct Field {
  const char* name;
  Value Record::*member;
};

template <class Record, class Value>
Field(const char*, Value Record::*) -> Field<Record, Value>;

#define FFTSMITH_FIELD(name) (::fftsmith::python::Field{#name, &Record::name})

template <class Record, class... Values>
concept HasMoreThan = requires(Values... values) {
  Record{values..., {}};
};

/// The type that a field has in Python, and the ways there and back.
template <class Value>
struct Shown {
  using Type = Value;
  static Type from(const Value& value) { return value; }
  static Value to(Type given) { return given; }
};

/// A function or a pointer.
template <class Value>
requires std::is_constructible_v<bool, Value> && std::is_assignable_v<Value&, std::nullptr_t>
struct Shown<Value> {
  using Type = std::optional<Value>;
  static Type from(const Value& value) { return value ? Type(value) : std::nullopt; }
  static Value to(const Type& given) { return given.value_or(nullptr); }
};

/// None is all of them. The way back needs the rank, and is assign()'s.
template <>
struct Shown<Axes> {
  using Type = std::optional<std::vector<std::ptrdiff_t>>;
  static Type from(const Axes& axes) {
    const std::vector<std::size_t> listed = axes.of_rank(0);
    return axes == Axes() ? Type() : Type(std::in_place, listed.begin(), listed.end());
  }
};

template <class Type>
Type without_none(const Type&);
template <class Type>
Type without_none(const std::optional<Type>&);

/// What a field may be besides None.
template <class Value>
using Bare = decltype(without_none(std::declval<typename Shown<Value>::Type>()));

template <class Record, class Value>
auto argument_of(Field<Record, Value> field) {
  const nb::object usual = nb::cast(Shown<Value>::from(Record{}.*field.member));
  if constexpr (std::is_same_v<Bare<Value>, typename Shown<Value>::Type>) {
    return nb::arg(field.name) = usual;
  } else {
    return nb::arg(field.name).none() = usual;
  }
}

/// What to do about a wrong value of this type.
template <class Type>
std::string remedy() {
  if constexpr (std::is_enum_v<Type>) {
    std::string text;
    for (const std::string_view word : nb::detail::make_caster<Type>::words)
      text.append(text.empty() ? "choose from '" : ", '").append(word).append("'");
    return text;
  } else if constexpr (std::is_same_v<Type, std::size_t>) {
    return "give an integer that is not negative";
  } else if constexpr (std::is_same_v<Type, std::vector<std::size_t>>) {
    return "give a sequence of integers that are not negative";
  } else if constexpr (std::is_same_v<Type, std::vector<std::ptrdiff_t>>) {
    return "give a sequence of integers";
  } else if constexpr (std::is_same_v<Type, std::vector<Kind>>) {
    return "give a sequence, with 'complex' for a Fourier axis and the like of 'dct2' for others";
  } else if constexpr (std::is_same_v<Type, std::vector<std::vector<double>>>) {
    return "give a sequence with, for each transformed axis, None or a row of real weights";
  } else {
    return "help() on the class gives each field's type";
  }
}

/// Converts an argument, or says what is wrong with it.
template <class Value>
Value checked(const char* name, nb::handle given) {
  typename Shown<Value>::Type value{};
  if (!nb::try_cast(given, value)) {
    throw Error(ErrorCode::invalid_argument, std::string("`") + name + "` cannot be " +
                                                 nb::repr(given).c_str() + "; " +
                                                 remedy<Bare<Value>>());
  }
  return Shown<Value>::to(std::move(value));
}

template <class Record, class Value>
void assign(Record& record, Field<Record, Value> field, nb::handle given) {
  record.*field.member = checked<Value>(field.name, given);
}

/// As in NumPy, a negative axis counts from the end. The shape has been assigned before.
inline void assign(Transform& transform, Field<Transform, Axes> field, nb::handle given) {
  const auto listed = checked<Shown<Axes>::Type>(field.name, given);
  if (!listed) return;
  const auto rank = std::ssize(transform.shape);
  std::vector<std::size_t> axes;
  for (const std::ptrdiff_t axis : *listed) {
    if (axis < -rank) {
      throw Error(ErrorCode::invalid_argument, "`axes` cannot hold " + std::to_string(axis) +
                                                   ", since the rank is " + std::to_string(rank));
    }
    axes.push_back(static_cast<std::size_t>(axis < 0 ? axis + rank : axis));
  }
  transform.axes = Axes(axes);
}

/// Adds the attributes, and a repr that shows those that differ from their defaults.
template <class Record, class... Values>
nb::class_<Record> add_attributes(nb::class_<Record> type, Field<Record, Values>... fields) {
  (type.def_prop_ro(
       fields.name,
       [member = fields.member](const Record& self) { return Shown<Values>::from(self.*member); },
       nb::rv_policy::move),
   ...);
  const std::vector<std::string> names{fields.name...};
  type.def("__repr__", [names](nb::pointer_and_handle<Record> self) {
    const nb::object blank = nb::cast(Record{});
    std::string text;
    for (const std::string& name : names) {
      const std::string value = nb::repr(self.h.attr(name.c_str())).c_str();
      if (value == nb::repr(blank.attr(name.c_str())).c_str()) continue;
      text.append(text.empty() ? "" : ", ").append(name).append("=").append(value);
    }
    return nb::cast<std::string>(self.h.type().attr("__name__")) + "(" + text + ")";
  });
  return type;
}

/// What the library returns.
template <class Record, class... Values>
nb::class_<Record> bind_result(nb::handle scope, const char* name, const char* doc,
                               Field<Record, Values>... fields) {
  return add_attributes(nb::class_<Record>(scope, name, doc), fields...);
}

/// What the library takes. Only its first field may be given by position.
template <class Record, class First, class... Values>
nb::class_<Record> bind_argument(nb::handle scope, const char* name, const char* doc,
                                 Field<Record, First> first, Field<Record, Values>... fields) {
  static_assert(!HasMoreThan<Record, First, Values...>,
                "the structure has a field that Python lacks; add it to the list");
  nb::class_<Record> type = bind_result(scope, name, doc, first, fields...);
  type.def(
      "__init__",
      [=](Record* self, Unchecked<Bare<First>> first_value, Unchecked<Bare<Values>>... values) {
        Record record{};
        assign(record, first, first_value.object);
        (assign(record, fields, values.object), ...);
        new (self) Record(std::move(record));
      },
      argument_of(first), nb::kw_only(), argument_of(fields)...);
  const std::vector<const char*> names{first.name, fields.name...};
  type.def(
      "__reduce__",
      [names](nb::pointer_and_handle<Record> self) {
        const nb::dict keywords;
        for (const char* field : names) keywords[field] = self.h.attr(field);
        const nb::object partial = nb::module_::import_("functools").attr("partial");
        return nb::make_tuple(partial(self.h.type(), **keywords), nb::tuple());
      },
      nb::sig("def __reduce__(self) -> tuple[object, ...]"));
  if constexpr (std::equality_comparable<Record>) {
    type.def(
        "__eq__",
        [](const Record& self, nb::handle other) {
          return nb::isinstance<Record>(other) && self == nb::cast<const Record&>(other);
        },
        nb::arg().none());
    type.def("__hash__", [names](nb::pointer_and_handle<Record> self) {
      nb::list values;
      for (const char* field : names) values.append(self.h.attr(field));
      return nb::hash(nb::tuple(values));
    });
  }
  return type;
}

}  // namespace fftsmith::python
