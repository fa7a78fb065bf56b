#include "recipe.hpp"

#include <algorithm>

#include "fftsmith/error.hpp"

namespace fftsmith::clfft {

bool Recipe::may_include_files() const {
  return std::ranges::any_of(callbacks, [](const std::optional<Callback>& callback) {
    return callback && callback->source.find("include") != std::string::npos;
  });
}

Plan compile(const Recipe& recipe, const std::string& cache_directory) {
  Transform transform = to_transform(recipe.settings);
  transform.load_callback = recipe.callbacks.front();
  transform.store_callback = recipe.callbacks.back();
  if (recipe.avoid_scratch) {
    try {
      return bake(recipe.context, recipe.device, transform,
                  {.max_scratch_bytes = 0, .cache_directory = cache_directory});
    } catch (const Error& error) {
      if (error.code() != ErrorCode::does_not_fit) throw;
    }
  }
  return bake(recipe.context, recipe.device, transform,
              {.caller_scratch = true, .cache_directory = cache_directory});
}

}  // namespace fftsmith::clfft
