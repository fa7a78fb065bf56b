add_library(fftsmith_tools_common STATIC
  cuda.cpp devices.cpp errors.cpp flags.cpp numbers.cpp problem.cpp progress.cpp
  spectral_flags.cpp suite.cpp)
target_include_directories(fftsmith_tools_common PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_tools_common
  PUBLIC fftsmith fftsmith_opencl_hpp fftsmith_os CLI11::CLI11 fmt::fmt Threads::Threads
  PRIVATE fftsmith_suites fftsmith_cuda_api)
