add_subdirectory(files)

add_executable(fftsmith_command
  main.cpp
  advise.cpp
  advise_report.cpp
  bench.cpp
  check.cpp
  check_report.cpp
  check_suites.cpp
  convert.cpp
  convolve.cpp
  devices.cpp
  dump.cpp
  file_command.cpp
  outline_request.cpp
  plan.cpp
  transform.cpp
  tune.cpp
  tune_jobs.cpp
  tune_search.cpp
)
target_link_libraries(fftsmith_command
  PRIVATE fftsmith_tools_files fftsmith_verify nlohmann_json::nlohmann_json)
set_target_properties(fftsmith_command PROPERTIES
  OUTPUT_NAME fftsmith RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
