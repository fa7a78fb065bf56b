add_executable(mpi_test mpi_test.cpp cuda_spy.cpp ../host/spy.cpp)
target_link_libraries(mpi_test PRIVATE fftsmith_mpi fftsmith_verify fftsmith_cuda_api ${CMAKE_DL_LIBS})
target_compile_options(mpi_test PRIVATE ${unoptimised})

set(environment
  # Open MPI would refuse to run as root, and with more ranks than cores.
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  # It would also look for fast networks at each start.
  OMPI_MCA_pml=ob1
  MPIEXEC=${MPIEXEC_EXECUTABLE} FFTSMITH=$<TARGET_FILE:fftsmith_command>
  FFTSMITH_MPI=$<TARGET_FILE:fftsmith_mpi_command>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools:${PROJECT_SOURCE_DIR}/tests/python:${PROJECT_BINARY_DIR}/python)

function(add_mpi_test name)
  add_test(NAME mpi.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # A hang is a failure.
  set_tests_properties(mpi.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

add_mpi_test(library ${MPIEXEC_EXECUTABLE} -n 7 $<TARGET_FILE:mpi_test> 28)
add_mpi_test(cuda ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:mpi_test> 18 cuda)
set_property(TEST mpi.cuda APPEND PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${FFTSMITH_CUDA_SIMULATOR})
add_mpi_test(command ${FFTSMITH_PYTHON} -B -m unittest test_command)
if(TARGET distributed)
  add_mpi_test(example ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:distributed>)
endif()
if(FFTSMITH_BUILD_PYTHON)
  add_mpi_test(python ${MPIEXEC_EXECUTABLE} -n 3 ${Python_EXECUTABLE} -B -m mpi4py python_client.py)
  set_property(TEST mpi.python APPEND PROPERTY
    ENVIRONMENT LD_LIBRARY_PATH=${FFTSMITH_CUDA_SIMULATOR})
endif()
