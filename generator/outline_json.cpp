#include <nlohmann/json.hpp>

#include "generator/program.hpp"

namespace fftsmith {

namespace {

using Json = nlohmann::ordered_json;

Json json_of(const std::vector<StepOutline>& outlines) {
  Json steps = Json::array();
  for (const StepOnPiece& launch : launch_order(outlines)) {
    const StepOutline& step = outlines[launch.step];
    steps.push_back({{"kernel", step.kernel},
                     {"summary", step.summary},
                     {"lengths", step.lengths},
                     {"radices", step.radices},
                     {"reads", step.reads},
                     {"writes", step.writes},
                     {"transforms_per_group", step.transforms_per_group},
                     {"group_size", step.group_size},
                     {"groups", step.groups},
                     {"local_bytes", step.local_bytes},
                     {"shares_launch", step.shares_launch}});
  }
  return steps;
}

}  // namespace

std::string to_json(const Outline& outline) {
  const Json whole{{"device", outline.device},
                   {"schedule", name_of(outline.schedule)},
                   {"split_threshold", outline.split_threshold},
                   {"input_shape", outline.input_shape},
                   {"output_shape", outline.output_shape},
                   {"input_bytes", outline.input_bytes},
                   {"output_bytes", outline.output_bytes},
                   {"scratch_bytes", outline.scratch_bytes},
                   {"table_bytes", outline.table_bytes},
                   {"steps", json_of(outline.steps)},
                   {"spectrum_bytes", outline.spectrum_bytes},
                   {"filter_steps", json_of(outline.filter_steps)}};
  return whole.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fftsmith
