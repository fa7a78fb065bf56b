# Embeds each template as a string in kernel_templates.hpp, so that the library needs no files.
set(definitions "")
foreach(name complex convert_rows convert_tiles lanes line_swap probe square_transpose wide_vectors)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cl)
  file(READ ${name}.cl text)
  string(APPEND definitions "inline constexpr std::string_view ${name} = R\"cl(${text})cl\";\n")
endforeach()
file(CONFIGURE OUTPUT kernel_templates.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace fftsmith::templates {
@definitions@}
]])

add_library(fftsmith_templates INTERFACE)
target_include_directories(fftsmith_templates INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
