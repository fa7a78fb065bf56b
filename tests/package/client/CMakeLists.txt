# A project outside the tree, which knows fftsmith only as an installed package.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C CXX)

find_package(fftsmith 0.1 REQUIRED)
add_executable(client client.cpp)
target_link_libraries(client PRIVATE fftsmith::fftsmith)
add_executable(spectrum ../../../examples/spectrum.c)
target_link_libraries(spectrum PRIVATE fftsmith::fftsmith)
if(TARGET fftsmith::mpi)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(distributed ../../../examples/distributed.cpp)
  target_link_libraries(distributed PRIVATE fftsmith::mpi MPI::MPI_CXX)
endif()

find_package(clFFT 2.12 REQUIRED)
add_executable(clfft_client clfft_client.c)
target_link_libraries(clfft_client PRIVATE ${CLFFT_LIBRARIES})
