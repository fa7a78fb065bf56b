# Everything from a transform to kernel text. It includes no OpenCL header.
add_library(fftsmith_generator OBJECT
  codelet/butterfly.cpp
  codelet/graph.cpp
  codelet/print.cpp
  emit/callbacks.cpp
  emit/chains.cpp
  emit/conversion_elements.cpp
  emit/conversion_launch.cpp
  emit/conversions.cpp
  emit/cooperative.cpp
  emit/cooperative_staging.cpp
  emit/draft.cpp
  emit/lanes.cpp
  emit/lanes_staging.cpp
  emit/launch.cpp
  emit/layout.cpp
  emit/link_text.cpp
  emit/pass_text.cpp
  emit/slots.cpp
  emit/spectrum.cpp
  emit/tables.cpp
  emit/tile.cpp
  emit/twiddles.cpp
  emit/writer.cpp
  model/array.cpp
  model/geometry.cpp
  model/numbers.cpp
  model/problem.cpp
  model/profile.cpp
  model/roots.cpp
  model/scalar.cpp
  model/sides.cpp
  outline_json.cpp
  plan/bluestein.cpp
  plan/by_axes.cpp
  plan/choices.cpp
  plan/conversion.cpp
  plan/convolution.cpp
  plan/convolve.cpp
  plan/cost.cpp
  plan/division.cpp
  plan/factorings.cpp
  plan/filter_spectrum.cpp
  plan/footprint.cpp
  plan/kernel_shape.cpp
  plan/planner.cpp
  plan/split.cpp
  plan/split_in_place.cpp
  plan/trigonometric.cpp
  plan/whole_transform.cpp
  plan/workload.cpp
  program.cpp)
target_include_directories(fftsmith_generator PUBLIC include ${PROJECT_SOURCE_DIR})
target_link_libraries(fftsmith_generator
  PUBLIC fmt::fmt
  PRIVATE fftsmith_templates nlohmann_json::nlohmann_json)
