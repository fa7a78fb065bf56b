#include "recipe.hpp"

#include <algorithm>

#include "fftsmith/error.hpp"

namespace fftsmith::clfft {
namespace {

bool same_callback(const std::optional<Callback>& a, const std::optional<Callback>& b) {
  if (!a || !b) return !a && !b;
  return a->name == b->name && a->source == b->source && a->local_bytes == b->local_bytes;
}

}  // namespace

bool Recipe::may_include_files() const {
  return std::ranges::any_of(callbacks, [](const std::optional<Callback>& callback) {
    return callback && callback->source.find("include") != std::string::npos;
  });
}

bool operator==(const Recipe& a, const Recipe& b) {
  return a.context == b.context && a.device == b.device && a.settings == b.settings &&
         a.avoid_scratch == b.avoid_scratch &&
         std::ranges::equal(a.callbacks, b.callbacks, same_callback);
}

Plan compile(const Recipe& recipe, const std::string& cache_directory) {
  Transform transform = to_transform(recipe.settings);
  transform.load_callback = recipe.callbacks[PRECALLBACK];
  transform.store_callback = recipe.callbacks[POSTCALLBACK];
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
