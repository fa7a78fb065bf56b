add_subdirectory(files)
add_subdirectory(picture)

# The one subcommand that may use the oracle.
add_library(fftsmith_command_check STATIC check.cpp check_suites.cpp)
target_link_libraries(fftsmith_command_check PRIVATE fftsmith_verify)

# What fftsmith-mpi shares.
add_library(fftsmith_command_transform STATIC file_command.cpp transform.cpp)
target_link_libraries(fftsmith_command_transform PUBLIC fftsmith_tools_files)

add_executable(fftsmith_command
  main.cpp
  advise.cpp
  advise_report.cpp
  bench.cpp
  convert.cpp
  convolve.cpp
  devices.cpp
  dump.cpp
  fit.cpp
  jobs.cpp
  plan.cpp
  stft.cpp
  tune.cpp
  tune_search.cpp
)
target_link_libraries(fftsmith_command
  PRIVATE fftsmith_command_transform fftsmith_tools_picture fftsmith_command_check fftsmith_stages
          nlohmann_json::nlohmann_json)
set_target_properties(fftsmith_command PROPERTIES
  OUTPUT_NAME fftsmith RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(MINGW)
  enable_language(RC)
  target_sources(fftsmith_command PRIVATE ${PROJECT_SOURCE_DIR}/os/windows/utf8.rc)
elseif(WIN32)
  target_sources(fftsmith_command PRIVATE ${PROJECT_SOURCE_DIR}/os/windows/utf8.manifest)
endif()
