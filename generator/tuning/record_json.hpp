#pragma once

// The parts of the format that the files of this folder share.

#include <array>
#include <nlohmann/json.hpp>

#include "generator/tuning/record.hpp"

namespace fftsmith {

/// Its objects are sorted by key, so equal values print alike.
using Json = nlohmann::json;

/// Device names come from drivers, in any encoding.
inline std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A field with its usual value is left out, so that a new one changes no older key.
inline Json without_unset(Json object) {
  for (auto field = object.begin(); field != object.end();) {
    const bool is_unset = field->empty() || *field == false;
    field = is_unset ? object.erase(field) : std::next(field);
  }
  return object;
}

// As they are stored, in the order of the enumerations.
inline constexpr std::array precision_words{"single", "double"};
inline constexpr std::array pattern_words{"along", "across", "scattered"};

Json to_json(const KernelRole& role);
Json to_json(const KernelShape& shape);
/// These throw a std::exception for what this release cannot use.
KernelChoice choice_from(const Json& record);
KernelRole role_from(const Json& kernel);
Int count_from(const Json& value);

}  // namespace fftsmith
