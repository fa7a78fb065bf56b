# The work on files, apart from the command line so that tests and fuzzers need no more.
add_library(fftsmith_tools_files STATIC
  array_job.cpp array_layout.cpp array_reader.cpp array_writer.cpp element.cpp npy_header.cpp
  output_file.cpp segments.cpp stream.cpp streamed.cpp sweeps.cpp wav_header.cpp)
target_link_libraries(fftsmith_tools_files PUBLIC fftsmith_tools_common)

# Adds SOURCE.cpp to a target if a library is found, and else SOURCE_missing.cpp, which refuses.
# Not by the libraries' CMake packages: on Debian, libzip's fails without its command-line programs
# and libsndfile has none.
function(fftsmith_optional_format target source library header)
  string(TOUPPER FFTSMITH_${library} found)
  find_path(${found}_INCLUDE_DIR ${header})
  find_library(${found}_LIBRARY ${library})
  if(${found}_INCLUDE_DIR AND ${found}_LIBRARY)
    target_sources(${target} PRIVATE ${source}.cpp)
    target_include_directories(${target} SYSTEM PRIVATE ${${found}_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${${found}_LIBRARY})
  else()
    message(STATUS "No ${source} files: lib${library} is missing")
    target_sources(${target} PRIVATE ${source}_missing.cpp)
  endif()
endfunction()

fftsmith_optional_format(fftsmith_tools_files npz zip zip.h)
fftsmith_optional_format(fftsmith_tools_files sound sndfile sndfile.h)
