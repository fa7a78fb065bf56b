#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace fftsmith::tools {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Ends with a newline, which with an `indent` of -1 is the only one.
inline std::string format_json(const Json& json, int indent = 2) {
  // A driver's names and messages need not be UTF-8.
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace fftsmith::tools
