# A program made of one source file, which the tests run in this folder of the build.
function(fftsmith_add_example source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fftsmith::fftsmith fftsmith_opencl_hpp ${ARGN})
  if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    add_test(NAME example.${name} COMMAND ${name})
  endif()
endfunction()

fftsmith_add_example(tones.cpp)
fftsmith_add_example(round_trip.cpp)
fftsmith_add_example(spectrum.c)
fftsmith_add_example(window.cpp)
