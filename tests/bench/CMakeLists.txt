if(NOT TARGET fftsmith_bench)
  return()
endif()

fftsmith_add_test(bench_test SOURCES bench_test.cpp LIBRARIES fftsmith_bench_core)

add_test(NAME bench.command COMMAND ${FFTSMITH_PYTHON} -B -m pytest -q -p no:cacheprovider
         ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py)
set_tests_properties(bench.command PROPERTIES ENVIRONMENT FFTSMITH=$<TARGET_FILE:fftsmith_command>)
