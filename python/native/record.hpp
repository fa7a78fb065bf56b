#pragma once

// A structure of the library as an immutable Python class. Its constructor, defaults, attributes,
// repr and type stub all come from one list of its fields.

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

template <class Value>
concept Nullable = requires(Value value) {
  value = nullptr;
}
&&std::is_constructible_v<bool, Value>;

/// A field's type as Python is told it.
template <class Value>
using Shown = std::conditional_t<Nullable<Value>, std::optional<Value>, Value>;

template <class Value>
Shown<Value> shown(const Value& value) {
  if constexpr (Nullable<Value>) {
    if (!value) return std::nullopt;
  }
  return value;
}

template <class Value>
Value taken(Shown<Value> given) {
  if constexpr (Nullable<Value>) {
    return given.value_or(nullptr);
  } else {
    return given;
  }
}

template <class Record, class Value>
auto argument_of(Field<Record, Value> field) {
  return nb::arg(field.name) = nb::cast(Record{}.*field.member, nb::rv_policy::copy);
}

/// Adds the attributes, and a repr that shows those that differ from their defaults.
template <class Record, class... Values>
nb::class_<Record> add_attributes(nb::class_<Record> type, Field<Record, Values>... fields) {
  (type.def_prop_ro(
       fields.name, [member = fields.member](const Record& self) { return shown(self.*member); },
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
      [](Record* self, First first_value, Shown<Values>... values) {
        new (self) Record{std::move(first_value), taken<Values>(std::move(values))...};
      },
      argument_of(first), nb::kw_only(), argument_of(fields)...);
  if constexpr (std::equality_comparable<Record>) {
    type.def(
        "__eq__",
        [](const Record& self, nb::handle other) {
          return nb::isinstance<Record>(other) && self == nb::cast<const Record&>(other);
        },
        nb::arg().none());
    type.def("__hash__",
             [](nb::pointer_and_handle<Record> self) { return nb::hash(nb::repr(self.h)); });
  }
  return type;
}

}  // namespace fftsmith::python
