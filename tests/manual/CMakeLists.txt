add_test(NAME manual_samples COMMAND ${FFTSMITH_PYTHON} -B -m unittest test_samples
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(manual_samples PROPERTIES
  ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
