add_library(fftsmith INTERFACE)
add_library(fftsmith::fftsmith ALIAS fftsmith)
target_include_directories(fftsmith INTERFACE include ../generator/include)
