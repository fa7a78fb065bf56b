add_test(NAME layering COMMAND ${FFTSMITH_PYTHON} -B -m unittest test_layering
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
