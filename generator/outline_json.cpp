#include <nlohmann/json.hpp>

#include "fftsmith/outline.hpp"

namespace fftsmith {

std::string to_json(const Outline& outline) {
  using Json = nlohmann::ordered_json;
  Json steps = Json::array();
  for (const StepOutline& step : outline.steps) {
    steps.push_back({{"kernel", step.kernel},
                     {"summary", step.summary},
                     {"lengths", step.lengths},
                     {"radices", step.radices},
                     {"reads", step.reads},
                     {"writes", step.writes},
                     {"transforms_per_group", step.transforms_per_group},
                     {"group_size", step.group_size},
                     {"groups", step.groups},
                     {"local_bytes", step.local_bytes}});
  }
  const Json whole{{"device", outline.device},
                   {"schedule", outline.schedule == Schedule::lanes ? "lanes" : "cooperative"},
                   {"split_threshold", outline.split_threshold},
                   {"input_bytes", outline.input_bytes},
                   {"output_bytes", outline.output_bytes},
                   {"scratch_bytes", outline.scratch_bytes},
                   {"table_bytes", outline.table_bytes},
                   {"steps", steps}};
  return whole.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fftsmith
