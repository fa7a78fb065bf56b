#pragma once

#include <CL/opencl.hpp>
#include <cstddef>
#include <vector>

#include "fftsmith/transform.hpp"
#include "tests/clfft/api.hpp"

using Sizes = std::vector<std::size_t>;

/// A context and a queue. It tears the drop-in down as it ends, so that each test starts afresh.
struct Client {
  Client();
  ~Client();

  /// A default plan, for lengths in clFFT's order.
  [[nodiscard]] clfftPlanHandle create(const Sizes& lengths, const Api& api = drop_in()) const;
  /// A plan that is told, through every setter, to do what `transform` says.
  [[nodiscard]] clfftPlanHandle describe(const fftsmith::Transform& transform,
                                         const Api& api = drop_in()) const;
  clfftStatus bake(clfftPlanHandle plan, const Api& api = drop_in());

  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

/// What a getter of lengths or strides returns for `dim` values.
Sizes get_sizes(decltype(&clfftGetPlanLength) getter, clfftPlanHandle plan, clfftDim dim);
