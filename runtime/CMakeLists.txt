# The part of the driver layer that the library and the clFFT drop-in each have a copy of.
add_library(fftsmith_driver OBJECT driver/opencl/context.cpp driver/scratch_order.cpp)
target_include_directories(fftsmith_driver PUBLIC
  include ${PROJECT_SOURCE_DIR}/generator/include ${PROJECT_SOURCE_DIR})
target_compile_definitions(fftsmith_driver PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(fftsmith_driver PUBLIC OpenCL::OpenCL fmt::fmt)

# The same for the library and the tools.
add_library(fftsmith_cuda_api OBJECT driver/cuda/api.cpp)
target_include_directories(fftsmith_cuda_api PUBLIC
  include ${PROJECT_SOURCE_DIR}/generator/include ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_cuda_api PUBLIC fftsmith_os fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS
  advisor/*.cpp bake/*.cpp c/*.cpp caches/*.cpp dump/*.cpp host/*.cpp plan/*.cpp tuner/*.cpp)
add_library(fftsmith SHARED ${sources} version.cpp
  driver/driver.cpp driver/known_drivers.cpp
  driver/cuda/device.cpp driver/cuda/pool.cpp driver/cuda/program.cpp driver/cuda/ptx.cpp
  driver/cuda/stream.cpp
  driver/opencl/device.cpp driver/opencl/event.cpp driver/opencl/nvidia.cpp
  driver/opencl/platforms.cpp driver/opencl/pool.cpp driver/opencl/program.cpp)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS FFTSMITH_VERSION_TEXT="${PROJECT_VERSION}")
add_library(fftsmith::fftsmith ALIAS fftsmith)
target_compile_features(fftsmith PUBLIC cxx_std_20)
target_include_directories(fftsmith PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/generator/include>)
target_link_libraries(fftsmith
  PUBLIC OpenCL::OpenCL
  PRIVATE fftsmith_generator fftsmith_driver fftsmith_cuda_api
          nlohmann_json::nlohmann_json Threads::Threads)
set_target_properties(fftsmith PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
fftsmith_export_only(fftsmith exports.map)

add_subdirectory(stages)
if(FFTSMITH_BUILD_MPI AND MPI_CXX_FOUND)
  add_subdirectory(mpi)
endif()
if(FFTSMITH_BUILD_CLFFT)
  add_subdirectory(clfft)
endif()
