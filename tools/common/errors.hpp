#pragma once

#include <exception>
#include <string>

namespace fftsmith::tools {

/// The cause of a failure in words, also where what() has only a function's or a type's name.
std::string explain(const std::exception& error);

/// Throws if standard output could not be written, as on a full disk.
void flush_output();

}  // namespace fftsmith::tools
