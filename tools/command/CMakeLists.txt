add_subdirectory(files)
add_subdirectory(picture)

# The one subcommand that may use the oracle.
add_library(fftsmith_command_check STATIC check.cpp check_suites.cpp)
target_link_libraries(fftsmith_command_check PRIVATE fftsmith_verify)

add_executable(fftsmith_command
  main.cpp
  advise.cpp
  advise_report.cpp
  bench.cpp
  convert.cpp
  convolve.cpp
  devices.cpp
  file_command.cpp
  fit.cpp
  plan.cpp
  stft.cpp
  transform.cpp
  tune.cpp
  tune_jobs.cpp
  tune_search.cpp
)
target_link_libraries(fftsmith_command
  PRIVATE fftsmith_tools_files fftsmith_tools_picture fftsmith_command_check
          nlohmann_json::nlohmann_json)
set_target_properties(fftsmith_command PROPERTIES
  OUTPUT_NAME fftsmith RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
