fftsmith_add_test(driver_test
  SOURCES driver_test.cpp known_drivers_test.cpp mock.cpp
  LIBRARIES fftsmith_verify)
