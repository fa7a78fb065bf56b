# Limits a shared library's symbols to those of a version script. Hidden visibility is not enough:
# it still exports what the standard library's templates instantiate.
function(fftsmith_export_only target script)
  cmake_path(ABSOLUTE_PATH script)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
