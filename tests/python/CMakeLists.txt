function(add_python_test name python file)
  add_test(NAME python.${name} COMMAND ${python} -B -m pytest --quiet ${file})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endfunction()

find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM name)
  add_python_test(${name} ${Python_EXECUTABLE} ${file})
endforeach()

set_property(TEST python.test_cuda_simulated APPEND PROPERTY
  ENVIRONMENT LD_LIBRARY_PATH=${FFTSMITH_CUDA_SIMULATOR})

set_property(TEST python.test_dumps APPEND PROPERTY
  ENVIRONMENT FFTSMITH=$<TARGET_FILE:fftsmith_command> CC=${CMAKE_C_COMPILER})

find_program(FFTSMITH_TORCH_PYTHON python PATHS ${PROJECT_BINARY_DIR}/torch/bin NO_DEFAULT_PATH
  DOC "A Python of the package's version, with torch")
if(FFTSMITH_TORCH_PYTHON)
  file(GLOB files CONFIGURE_DEPENDS tensors/test_*.py)
  foreach(file ${files})
    cmake_path(GET file STEM name)
    add_python_test(${name} ${FFTSMITH_TORCH_PYTHON} ${file})
  endforeach()
endif()

# The distribution's NumPy is older: 1.24 on Debian 12.
execute_process(COMMAND ${FFTSMITH_PYTHON} --version OUTPUT_VARIABLE own_version)
if(own_version MATCHES " ${Python_VERSION}\n")
  add_python_test(older_numpy ${FFTSMITH_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_numpy_fft.py)
endif()
