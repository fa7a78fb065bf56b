fftsmith_add_test(host_test
  SOURCES c_test.cpp devices_test.cpp layouts_test.cpp paths_test.cpp spy.cpp stream_test.cpp
          sweeps_test.cpp typed_test.cpp
  LIBRARIES fftsmith_verify ${CMAKE_DL_LIBS})

add_executable(exiting_client exiting_client.cpp)
target_link_libraries(exiting_client PRIVATE fftsmith)
add_test(NAME "A client of host arrays exits cleanly with plans alive" COMMAND exiting_client)
