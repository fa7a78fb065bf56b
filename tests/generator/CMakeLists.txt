fftsmith_add_test(generator_test
  SOURCES arithmetic_test.cpp fusion_test.cpp planning_test.cpp support.cpp text_test.cpp
          validation_test.cpp
  LIBRARIES fftsmith_generator nlohmann_json::nlohmann_json)
