add_library(fftsmith_tools_files STATIC
  array_job.cpp array_layout.cpp array_reader.cpp element.cpp npy_header.cpp output_file.cpp
  pieces.cpp stream.cpp)
target_link_libraries(fftsmith_tools_files PUBLIC fftsmith_tools_common)
