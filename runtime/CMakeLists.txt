# What the library and the clFFT drop-in each have a copy of.
add_library(fftsmith_plumbing OBJECT opencl.cpp scratch_order.cpp)
target_include_directories(fftsmith_plumbing PUBLIC
  include ${PROJECT_SOURCE_DIR}/generator/include ${PROJECT_SOURCE_DIR})
target_compile_definitions(fftsmith_plumbing PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(fftsmith_plumbing PUBLIC OpenCL::OpenCL fmt::fmt)

add_library(fftsmith SHARED
  bake.cpp
  bake/known_answers.cpp
  bindings.cpp
  compile.cpp
  device.cpp
  disk_cache.cpp
  driver/known_drivers.cpp
  event.cpp
  plan.cpp
  program_cache.cpp
  tables.cpp
  tuner/device_stopwatch.cpp
  tuner/stand_in.cpp
  tuner/tuner.cpp
  tuner/workspace.cpp
  version.cpp)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS FFTSMITH_VERSION_TEXT="${PROJECT_VERSION}")
add_library(fftsmith::fftsmith ALIAS fftsmith)
target_compile_features(fftsmith PUBLIC cxx_std_20)
target_include_directories(fftsmith PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/generator/include>)
target_link_libraries(fftsmith
  PUBLIC OpenCL::OpenCL
  PRIVATE fftsmith_generator fftsmith_plumbing Threads::Threads)
set_target_properties(fftsmith PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
fftsmith_export_only(fftsmith exports.map)

add_subdirectory(advisor)
add_subdirectory(c)
if(FFTSMITH_BUILD_CLFFT)
  add_subdirectory(clfft)
endif()
