# A program made of one source file, which the tests run in this folder of the build.
function(fftsmith_add_example source)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fftsmith::fftsmith fftsmith_opencl_hpp ${ARGN})
  if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    add_test(NAME example.${name} COMMAND ${name})
  endif()
endfunction()

fftsmith_add_example(first.cpp)
fftsmith_add_example(enqueue.cpp)
if(TEST example.first)
  set_tests_properties(example.first PROPERTIES
    PASS_REGULAR_EXPRESSION "^.10,-?0.\n.-2,2.\n.-2,-?0.\n$")
  set_tests_properties(example.enqueue PROPERTIES
    PASS_REGULAR_EXPRESSION "^.10,-?0. .-2,2. .-2,-?0. .7,-?0. .3,-2. .3,-?0. \n")
endif()
fftsmith_add_example(host.c)
fftsmith_add_example(tones.cpp)
fftsmith_add_example(round_trip.cpp)
fftsmith_add_example(spectrum.c)
fftsmith_add_example(window.cpp)
fftsmith_add_example(blur.cpp)
if(TARGET fftsmith::mpi)
  # The tests of fftsmith::mpi run it.
  add_executable(distributed distributed.cpp)
  target_link_libraries(distributed PRIVATE fftsmith::mpi)
endif()
