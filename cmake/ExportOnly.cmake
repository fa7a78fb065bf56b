# Limits a shared library's symbols to those that its headers mark. With ELF that takes a version
# script: hidden visibility still exports what the standard library's templates instantiate.
function(fftsmith_export_only target script)
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL FFTSMITH_BUILDING_LIBRARY)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    cmake_path(ABSOLUTE_PATH script)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()
