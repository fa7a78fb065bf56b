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

/// None is accepted by the fields that default to it.
template <class Record, class Value>
auto argument_of(Field<Record, Value> field) {
  return nb::arg(field.name) = nb::cast(Record{}.*field.member, nb::rv_policy::copy);
}

/// Adds the attributes, and a repr that shows those that differ from their defaults.
template <class Record, class... Values>
nb::class_<Record> add_attributes(nb::class_<Record> type, Field<Record, Values>... fields) {
  (type.def_ro(fields.name, fields.member, nb::rv_policy::copy), ...);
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
      [](Record* self, First first_value, Values... values) {
        new (self) Record{std::move(first_value), std::move(values)...};
      },
      argument_of(first), nb::kw_only(), argument_of(fields)...);
  return type;
}

}  // namespace fftsmith::python
