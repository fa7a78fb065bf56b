# The spectrogram that `fftsmith stft` draws.
add_library(fftsmith_tools_picture STATIC canvas.cpp figure.cpp font.cpp spectrogram.cpp)
target_link_libraries(fftsmith_tools_picture PUBLIC fftsmith_tools_common)
fftsmith_optional_format(fftsmith_tools_picture png png png.h)
