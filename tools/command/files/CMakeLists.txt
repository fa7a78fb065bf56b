add_library(fftsmith_tools_files STATIC
  array_job.cpp element.cpp npy.cpp npy_header.cpp output_file.cpp)
target_link_libraries(fftsmith_tools_files PUBLIC fftsmith_tools_common)
