#include "recipe.hpp"

#include <algorithm>

#include "fftsmith/error.hpp"

namespace fftsmith::clfft {

bool Recipe::may_include_files() const {
  return std::ranges::any_of(callbacks, [](const std::optional<Text>& text) {
    return text &&
           std::make_from_tuple<Callback>(*text).source.find("include") != std::string::npos;
  });
}

Plan compile(const Recipe& recipe, const std::string& cache_directory) {
  Transform transform = to_transform(recipe.settings);
  const auto& [load, store] = recipe.callbacks;
  if (load) transform.load_callback = std::make_from_tuple<Callback>(*load);
  if (store) transform.store_callback = std::make_from_tuple<Callback>(*store);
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
