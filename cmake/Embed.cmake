# Makes the header `name`.hpp, whose array `name` holds the stem and the text of each file, so that
# the library needs no files. The target fftsmith_`name` finds it.
function(fftsmith_embed name)
  set(entries "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    # A literal for each line, since MSVC takes none of more than 16 KB.
    string(REPLACE "\n" "\n)file\" R\"file(" text "${text}")
    cmake_path(GET file STEM stem)
    string(APPEND entries "{\"${stem}\", R\"file(${text})file\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
#include <utility>
namespace fftsmith {
inline constexpr std::pair<std::string_view, const char*> @name@[] = {
@entries@};
}
]])
  add_library(fftsmith_${name} INTERFACE)
  target_include_directories(fftsmith_${name} INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
