#pragma once

#include "tests/clfft/client.hpp"
#include "tools/verify/dice.hpp"

/// Two libraries side by side.
struct Differential : Client {
  ~Differential() { real.Teardown(); }

  const Api& ours = drop_in();
  const Api real = load_api(REAL_CLFFT_LIBRARY);
};

using fftsmith::verify::Dice;
