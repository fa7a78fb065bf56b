fftsmith_add_test(generator_test
  SOURCES arithmetic_test.cpp batch_test.cpp general_test.cpp
          fusion_test.cpp planning_test.cpp profile_test.cpp records_test.cpp
          search_test.cpp sharing_test.cpp spectra_test.cpp support.cpp text_test.cpp
          validation_test.cpp
  LIBRARIES fftsmith_generator nlohmann_json::nlohmann_json)
set_source_files_properties(profile_test.cpp PROPERTIES COMPILE_DEFINITIONS
  FFTSMITH_PROFILE_FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/profile-version-1.json")
set_source_files_properties(records_test.cpp PROPERTIES COMPILE_DEFINITIONS
  FFTSMITH_TUNING_FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/tuning-version-1.json")
