# The library, fftsmith::mpi and the command each take what they need of it.
add_library(fftsmith_stages STATIC
  boxes.cpp decomposition.cpp distribution.cpp placement.cpp runs.cpp split.cpp)
target_include_directories(fftsmith_stages PUBLIC
  ${PROJECT_SOURCE_DIR}/generator/include ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_stages PUBLIC fmt::fmt)
target_link_libraries(fftsmith PRIVATE fftsmith_stages)
