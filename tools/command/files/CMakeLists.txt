# Reading and writing, apart from the rest so that tests and fuzzers need no more.
add_library(fftsmith_tools_files STATIC
  array_layout.cpp array_reader.cpp element.cpp npy_header.cpp output_file.cpp)
target_link_libraries(fftsmith_tools_files PUBLIC fftsmith_tools_common)
