fftsmith_add_test(tools_test
  SOURCES flags_test.cpp npy_header_test.cpp numbers_test.cpp output_file_test.cpp pieces_test.cpp
          ${PROJECT_SOURCE_DIR}/runtime/host/pieces.cpp ${PROJECT_SOURCE_DIR}/runtime/host/strided.cpp
  LIBRARIES fftsmith_tools_files)
fftsmith_add_test(operands_test SOURCES operands_test.cpp LIBRARIES fftsmith_verify)

set(topics advise convert convolve files fit planning results spectra stft tune)
if(FFTSMITH_ZIP_INCLUDE_DIR AND FFTSMITH_ZIP_LIBRARY)
  list(APPEND topics npz)
endif()
if(FFTSMITH_SNDFILE_INCLUDE_DIR AND FFTSMITH_SNDFILE_LIBRARY)
  list(APPEND topics sound)
endif()
if(FFTSMITH_PNG_INCLUDE_DIR AND FFTSMITH_PNG_LIBRARY)
  list(APPEND topics picture)
endif()
foreach(topic ${topics})
  add_test(NAME command_${topic} COMMAND ${FFTSMITH_PYTHON} -B -m unittest test_${topic}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(command_${topic} PROPERTIES
    ENVIRONMENT FFTSMITH=$<TARGET_FILE:fftsmith_command>)
endforeach()
