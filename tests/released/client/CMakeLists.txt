# The released examples, as a project outside the tree.
cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES C CXX)
include(CTest)

find_package(fftsmith 0.1 REQUIRED)
add_library(fftsmith_opencl_hpp INTERFACE)
target_compile_definitions(fftsmith_opencl_hpp INTERFACE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
add_subdirectory(../vendor/examples examples)
