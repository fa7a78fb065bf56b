# The library and the command each have a copy.
add_library(fftsmith_mpi_together OBJECT together.cpp)
target_link_libraries(fftsmith_mpi_together PUBLIC fftsmith_stages MPI::MPI_CXX)

add_library(fftsmith_mpi SHARED
  c.cpp cuda_backend.cpp exchange.cpp host_backend.cpp plan.cpp)
add_library(fftsmith::mpi ALIAS fftsmith_mpi)
set_target_properties(fftsmith_mpi PROPERTIES
  EXPORT_NAME mpi VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(fftsmith_mpi PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# A client of the installed library links MPI itself, for its own language.
target_link_libraries(fftsmith_mpi
  PUBLIC fftsmith $<BUILD_INTERFACE:MPI::MPI_CXX> PRIVATE fftsmith_mpi_together fftsmith_cuda_api)
fftsmith_export_only(fftsmith_mpi ../exports.map)
