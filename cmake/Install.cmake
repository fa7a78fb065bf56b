# Every installed file finds the others by a relative path, so the prefix can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/package)

# The way from one install folder to another.
function(fftsmith_path_between result from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from} OUTPUT_VARIABLE path)
  set(${result} ${path} PARENT_SCOPE)
endfunction()

# Installs a program or library that needs libfftsmith.
function(fftsmith_install_dependent target folder)
  fftsmith_path_between(to_library ${folder} ${CMAKE_INSTALL_LIBDIR})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${origin}/${to_library}")
  install(TARGETS ${target} DESTINATION ${folder} ${ARGN})
endfunction()

install(TARGETS fftsmith EXPORT fftsmith INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY generator/include/ runtime/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fftsmith)
install(EXPORT fftsmith NAMESPACE fftsmith:: FILE fftsmithTargets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(${generated}/fftsmithConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/fftsmithConfig.cmake ${generated}/fftsmithConfigVersion.cmake
  DESTINATION ${config_folder})

fftsmith_path_between(to_headers ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(cmake/fftsmith.pc.in ${generated}/fftsmith.pc @ONLY)
install(FILES ${generated}/fftsmith.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(FFTSMITH_BUILD_TOOLS)
  fftsmith_install_dependent(fftsmith_command ${CMAKE_INSTALL_BINDIR})
endif()
if(TARGET fftsmith_bench)
  fftsmith_install_dependent(fftsmith_bench ${CMAKE_INSTALL_BINDIR} COMPONENT bench)
endif()

# A component of its own, so that the Debian package does not depend on MPI.
if(TARGET fftsmith_mpi)
  set_property(TARGET fftsmith_mpi APPEND PROPERTY INSTALL_RPATH ${origin})
  set_property(TARGET fftsmith_mpi PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS fftsmith_mpi EXPORT fftsmith_mpi COMPONENT mpi)
  install(DIRECTORY runtime/mpi/include/ TYPE INCLUDE COMPONENT mpi)
  install(EXPORT fftsmith_mpi NAMESPACE fftsmith:: FILE fftsmithMpi.cmake
    DESTINATION ${config_folder} COMPONENT mpi)
endif()
if(TARGET fftsmith_mpi_command)
  set_property(TARGET fftsmith_mpi_command PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  fftsmith_install_dependent(fftsmith_mpi_command ${CMAKE_INSTALL_BINDIR} COMPONENT mpi)
endif()

# A prefix of its own, where no linker or loader looks unless it is told to.
set(FFTSMITH_CLFFT_ROOT ${CMAKE_INSTALL_LIBDIR}/fftsmith/clfft)
if(FFTSMITH_BUILD_CLFFT)
  fftsmith_install_dependent(fftsmith_clfft ${FFTSMITH_CLFFT_ROOT}/lib)
  install(DIRECTORY runtime/clfft/include DESTINATION ${FFTSMITH_CLFFT_ROOT})
  install(FILES cmake/clFFT.pc DESTINATION ${FFTSMITH_CLFFT_ROOT}/lib/pkgconfig)
  write_basic_package_version_file(${generated}/clFFTConfigVersion.cmake
    VERSION 2.12.2 COMPATIBILITY SameMajorVersion)
  file(GENERATE OUTPUT ${generated}/$<CONFIG>/clFFTConfig.cmake INPUT cmake/clFFTConfig.cmake.in)
  install(FILES ${generated}/$<CONFIG>/clFFTConfig.cmake ${generated}/clFFTConfigVersion.cmake
    DESTINATION ${FFTSMITH_CLFFT_ROOT}/lib/cmake/clFFT)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  # Without the benchmark's component, whose peers would become the package's dependencies.
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The fftsmith authors" CACHE STRING "The .deb's maintainer")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The library, its headers, the fftsmith command and a drop-in replacement for clFFT.")
  include(CPack)
endif()
