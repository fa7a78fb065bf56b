# What the standard library lacks, once for each family of systems. The library and the tools each
# take what they need of it.
if(WIN32)
  set(family windows)
else()
  set(family posix)
endif()
add_library(fftsmith_os STATIC ${family}/files.cpp ${family}/library.cpp ${family}/process.cpp)
target_include_directories(fftsmith_os PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_os PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
