add_library(fftsmith SHARED
  bake.cpp
  bindings.cpp
  compile.cpp
  device.cpp
  disk_cache.cpp
  opencl.cpp
  plan.cpp
  pocl_binary.cpp
  program_cache.cpp
  tables.cpp
  tuner/device_stopwatch.cpp
  tuner/tuner.cpp
  tuner/workspace.cpp)
set_source_files_properties(tables.cpp PROPERTIES
  COMPILE_DEFINITIONS FFTSMITH_VERSION="${PROJECT_VERSION}")
add_library(fftsmith::fftsmith ALIAS fftsmith)
target_compile_features(fftsmith PUBLIC cxx_std_20)
target_include_directories(fftsmith PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/generator/include>)
target_link_libraries(fftsmith
  PUBLIC OpenCL::OpenCL PRIVATE fftsmith_generator fftsmith_templates Threads::Threads)
set_target_properties(fftsmith PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
fftsmith_export_only(fftsmith exports.map)

add_subdirectory(advisor)
add_subdirectory(c)
if(FFTSMITH_BUILD_CLFFT)
  add_subdirectory(clfft)
endif()
