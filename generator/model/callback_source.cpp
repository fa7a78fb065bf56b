#include "generator/model/callback_source.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "generator/model/tokens.hpp"

namespace fftsmith {
namespace {

/// Every work-item of a group must reach these together.
constexpr std::array collective_functions{"barrier", "work_group_barrier", "async_work_group_copy",
                                          "async_work_group_strided_copy"};

}  // namespace

CallbackSource::CallbackSource(const Callback& callback) {
  std::string_view last;
  for (const std::string& token : tokens_of(callback.source)) {
    if (is_identifier(token)) {
      names.emplace(token);
      if (last == "define") macros.emplace(token);
    }
    includes_files = includes_files || (last == "#" && token.starts_with("include"));
    last = token;
  }
  // A barrier in an included file would be of little use without local memory.
  synchronizes = (includes_files && callback.local_bytes > 0) ||
                 std::ranges::any_of(collective_functions,
                                     [&](const char* name) { return names.contains(name); });
}

}  // namespace fftsmith
