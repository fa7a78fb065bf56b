fftsmith_add_test(tools_test
  SOURCES flags_test.cpp npy_header_test.cpp numbers_test.cpp output_file_test.cpp
  LIBRARIES fftsmith_tools_files)
