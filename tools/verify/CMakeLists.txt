add_library(fftsmith_verify STATIC
  callbacks.cpp convolution.cpp device_trial.cpp dft.cpp geometry.cpp random_features.cpp
  random_problem.cpp random_spectra.cpp reference.cpp sides.cpp storage.cpp sweep.cpp trial.cpp
  watched_buffer.cpp)
target_link_libraries(fftsmith_verify PUBLIC fftsmith_tools_common)
target_compile_definitions(fftsmith_verify PUBLIC FFTSMITH_VERIFY)
