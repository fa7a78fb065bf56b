# The package is put together in python/fftsmith of the build, where it can be imported as it is.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)
set(package ${CMAKE_CURRENT_BINARY_DIR}/fftsmith)

nanobind_add_module(fftsmith_native NB_SUPPRESS_WARNINGS
  native/advisor.cpp native/cuda.cpp native/descriptions.cpp native/module.cpp native/plans.cpp
  native/work.cpp)
target_include_directories(fftsmith_native PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_native PRIVATE fftsmith)
# The generator expression keeps a folder for the configuration out of the path.
set_target_properties(fftsmith_native PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
if(WIN32)
  # Python looks for a module's libraries beside it.
  add_custom_command(TARGET fftsmith_native POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:fftsmith_native> ${package})
endif()
# nanobind's own sources are not held to this project's warnings.
target_compile_options(nanobind-static PRIVATE -w)

nanobind_add_stub(fftsmith_native_stub
  MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package} DEPENDS fftsmith_native)

file(GLOB sources CONFIGURE_DEPENDS fftsmith/*.py fftsmith/*.pyi fftsmith/py.typed)
if(FFTSMITH_BUILD_TOOLS)
  list(APPEND sources $<TARGET_FILE:fftsmith_command>)
endif()
add_custom_target(fftsmith_python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} ${package})
add_dependencies(fftsmith_python fftsmith_native_stub)

if(TARGET fftsmith_mpi)
  add_subdirectory(mpi)
endif()

if(SKBUILD)
  # A wheel holds no symbolic links, so its library has one name.
  set_property(TARGET fftsmith PROPERTY VERSION)
  set_property(TARGET fftsmith PROPERTY SOVERSION)
  set_target_properties(fftsmith PROPERTIES OUTPUT_NAME fftsmith_python)
  set_target_properties(fftsmith_native fftsmith_command PROPERTIES
    INSTALL_RPATH ${origin})
  install(TARGETS fftsmith fftsmith_native fftsmith_command DESTINATION fftsmith)
  install(FILES ${package}/_native.pyi DESTINATION fftsmith)
endif()
