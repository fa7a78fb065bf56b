# Embeds each architecture's records in built_in_tuning.hpp, so that the library needs no files.
set(sets "")
foreach(name avx2 hopper)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.json)
  file(READ ${name}.json text)
  string(APPEND sets "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_tuning.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
#include <utility>
namespace fftsmith {
inline constexpr std::pair<std::string_view, const char*> built_in_tuning[] = {
@sets@};
}
]])

add_library(fftsmith_built_in_tuning INTERFACE)
target_include_directories(fftsmith_built_in_tuning INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
