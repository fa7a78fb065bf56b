# A project that fetches fftsmith from the git repository at URL, and checks what that brings in.
cmake_minimum_required(VERSION 3.21)
project(parent VERSION 7 LANGUAGES CXX)
include(CTest)

include(FetchContent)
FetchContent_Declare(fftsmith GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(fftsmith)

add_executable(client ../client/client.cpp)
target_link_libraries(client PRIVATE fftsmith::fftsmith)

get_directory_property(folders DIRECTORY ${fftsmith_SOURCE_DIR} SUBDIRECTORIES)
list(FILTER folders INCLUDE REGEX "/(examples|tests|tools)$")
if(folders OR TARGET fftsmith_clfft)
  message(FATAL_ERROR "fftsmith builds more than its library: ${folders}")
endif()
foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_STANDARD CMAKE_INSTALL_LIBDIR CPACK_GENERATOR)
  if(${setting})
    message(FATAL_ERROR "fftsmith set its parent's ${setting}")
  endif()
endforeach()
