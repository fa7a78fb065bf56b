# fftsmith's drop-in replacement for clFFT, under the names that clFFT's clients use.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

get_filename_component(CLFFT_INCLUDE_DIRS "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
set(CLFFT_LIBRARIES clFFT)

if(NOT TARGET clFFT)
  get_filename_component(_clfft_library "${CMAKE_CURRENT_LIST_DIR}/../../libclFFT.so.2" ABSOLUTE)
  add_library(clFFT SHARED IMPORTED)
  set_target_properties(clFFT PROPERTIES
    IMPORTED_LOCATION "${_clfft_library}"
    IMPORTED_SONAME libclFFT.so.2
    INTERFACE_INCLUDE_DIRECTORIES "${CLFFT_INCLUDE_DIRS}"
    INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
  unset(_clfft_library)
endif()
