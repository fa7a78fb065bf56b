# Everything from a transform to kernel text. It includes no OpenCL header.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(fftsmith_generator OBJECT ${sources})
target_include_directories(fftsmith_generator PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_generator
  PUBLIC fftsmith_os fmt::fmt Threads::Threads
  PRIVATE fftsmith_kernel_templates fftsmith_built_in_profiles fftsmith_built_in_tuning
          nlohmann_json::nlohmann_json)
target_compile_definitions(fftsmith_generator PRIVATE FFTSMITH_BUILDING_LIBRARY)
