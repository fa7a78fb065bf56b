include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
include(${CMAKE_CURRENT_LIST_DIR}/fftsmithTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/fftsmithMpi.cmake OPTIONAL)
