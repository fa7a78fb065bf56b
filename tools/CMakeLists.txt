# The command, the benchmark and what they share.
find_package(CLI11 REQUIRED)

add_subdirectory(common)
add_subdirectory(verify)
add_subdirectory(command)
add_subdirectory(bench)
add_subdirectory(scale)
if(TARGET fftsmith_mpi)
  add_subdirectory(mpi)
endif()
