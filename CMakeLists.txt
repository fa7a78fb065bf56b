cmake_minimum_required(VERSION 3.21)
project(fftsmith VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An FFT library that writes OpenCL kernels at run time")

option(FFTSMITH_BUILD_TOOLS "Build the fftsmith command" ${PROJECT_IS_TOP_LEVEL})
option(FFTSMITH_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL)
  include(CTest)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${FFTSMITH_WERROR}>:-Werror>)

include(GNUInstallDirs)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The C++ bindings as the tools, tests and examples use them. The library uses the C interface.
add_library(fftsmith_opencl_hpp INTERFACE)
target_link_libraries(fftsmith_opencl_hpp INTERFACE OpenCL::OpenCL)
target_compile_definitions(fftsmith_opencl_hpp INTERFACE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

add_subdirectory(generator)
add_subdirectory(runtime)
if(FFTSMITH_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  add_subdirectory(tests)
endif()
