#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fftsmith {

bool is_identifier(std::string_view text);

/// Takes a comment, a quotation, a word or else one character from the front of OpenCL C.
std::string_view take_token(std::string_view& text);

/// Without spaces, comments and line splices, but with the ends of lines.
std::vector<std::string> tokens_of(std::string_view text);

}  // namespace fftsmith
