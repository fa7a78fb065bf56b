# A module of its own, so that the package loads without MPI.
nanobind_add_module(fftsmith_native_mpi NB_SUPPRESS_WARNINGS module.cpp)
target_include_directories(fftsmith_native_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_native_mpi PRIVATE fftsmith_mpi)
set_target_properties(fftsmith_native_mpi PROPERTIES
  OUTPUT_NAME _mpi LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
add_dependencies(fftsmith_python fftsmith_native_mpi)

if(SKBUILD)
  set_property(TARGET fftsmith_mpi PROPERTY VERSION)
  set_property(TARGET fftsmith_mpi PROPERTY SOVERSION)
  set_target_properties(fftsmith_mpi PROPERTIES OUTPUT_NAME fftsmith_mpi_python)
  set_target_properties(fftsmith_mpi fftsmith_native_mpi PROPERTIES
    INSTALL_RPATH ${origin} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS fftsmith_mpi fftsmith_native_mpi DESTINATION fftsmith)
endif()
