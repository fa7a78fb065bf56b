# The work on files, apart from the command line so that tests and fuzzers need no more.
add_library(fftsmith_tools_files STATIC
  array_job.cpp array_layout.cpp array_reader.cpp element.cpp npy_header.cpp output_file.cpp
  stream.cpp streamed.cpp)
target_link_libraries(fftsmith_tools_files PUBLIC fftsmith_tools_common)

# Not by libzip's own CMake package, which on Debian fails without its command-line programs.
find_path(FFTSMITH_ZIP_INCLUDE_DIR zip.h)
find_library(FFTSMITH_ZIP_LIBRARY zip)
if(FFTSMITH_ZIP_INCLUDE_DIR AND FFTSMITH_ZIP_LIBRARY)
  target_sources(fftsmith_tools_files PRIVATE npz.cpp)
  target_include_directories(fftsmith_tools_files SYSTEM PRIVATE ${FFTSMITH_ZIP_INCLUDE_DIR})
  target_link_libraries(fftsmith_tools_files PRIVATE ${FFTSMITH_ZIP_LIBRARY})
else()
  message(STATUS "No .npz files: libzip is missing")
  target_sources(fftsmith_tools_files PRIVATE npz_missing.cpp)
endif()
