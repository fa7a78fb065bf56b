fftsmith_add_test(known_answers_test
  SOURCES known_answers_test.cpp
  LIBRARIES fftsmith_tools_common ${CMAKE_DL_LIBS})
target_compile_definitions(known_answers_test PRIVATE
  THIS_PROGRAM="$<TARGET_FILE:known_answers_test>")
if(FFTSMITH_BUILD_CLFFT)
  target_link_libraries(known_answers_test PRIVATE fftsmith_clfft)
  target_compile_definitions(known_answers_test PRIVATE FFTSMITH_HAS_CLFFT)
endif()
