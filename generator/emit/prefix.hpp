#pragma once

#include <map>
#include <string>
#include <string_view>

namespace fftsmith {

using Replacements = std::map<std::string, std::string, std::less<>>;

/// OpenCL C with a prefix on every name that it declares at file scope, so that it can share a
/// program with other text. The words in `replacements` become just what that says instead.
std::string with_prefix(std::string_view text, const std::string& prefix,
                        const Replacements& replacements);

}  // namespace fftsmith
