fftsmith_add_test(released_records_test
  SOURCES records_test.cpp
  LIBRARIES fftsmith_generator nlohmann_json::nlohmann_json)
target_compile_definitions(released_records_test PRIVATE
  FFTSMITH_RELEASED_TUNING="${CMAKE_CURRENT_SOURCE_DIR}/vendor/tuning")
