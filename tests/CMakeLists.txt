find_package(Catch2 REQUIRED)
include(Catch)

# Catch2's main, and the one header that hides the difference between versions 2 and 3.
add_library(fftsmith_catch STATIC support/catch_main.cpp)
target_include_directories(fftsmith_catch PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_catch PUBLIC Catch2::Catch2)
target_compile_options(fftsmith_catch PRIVATE -O0)

# A test program whose cases each become a CTest test.
function(fftsmith_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE fftsmith_catch ${test_LIBRARIES})
  # Test bodies are slow to optimise and spend their time in the library.
  target_compile_options(${name} PRIVATE -O0)
  catch_discover_tests(${name})
endfunction()

add_subdirectory(generator)
add_subdirectory(released)
if(FFTSMITH_FUZZ)
  add_subdirectory(fuzz)
endif()
if(FFTSMITH_BUILD_TOOLS)
  # Distributions install NumPy and SciPy for their own interpreter, which may not be first on PATH.
  find_program(FFTSMITH_PYTHON python3 HINTS /usr/bin REQUIRED DOC "Python with NumPy and SciPy")
  add_subdirectory(advisor)
  add_subdirectory(bake)
  add_subdirectory(bench)
  add_subdirectory(caches)
  add_subdirectory(driver)
  add_subdirectory(host)
  add_subdirectory(layering)
  add_subdirectory(runtime)
  add_subdirectory(conversion)
  add_subdirectory(tools)
  add_subdirectory(manual)
endif()

if(FFTSMITH_BUILD_TOOLS AND FFTSMITH_BUILD_CLFFT AND FFTSMITH_INSTALL)
  # Where the fixture "installed" puts the project.
  set(FFTSMITH_TEST_PREFIX ${CMAKE_CURRENT_BINARY_DIR}/prefix)
  add_subdirectory(c)
  add_subdirectory(clfft)
  add_subdirectory(package)
endif()
