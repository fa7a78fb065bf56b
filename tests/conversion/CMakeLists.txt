fftsmith_add_test(conversion_test
  SOURCES layouts_test.cpp program.cpp rules_test.cpp ../runtime/fixture.cpp
  LIBRARIES fftsmith_generator fftsmith_verify)

if(FFTSMITH_OCLGRIND)
  add_simulated_test("conversions between random layouts" $<TARGET_FILE:conversion_test> "[random]")
endif()
