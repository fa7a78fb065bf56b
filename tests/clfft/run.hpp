#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/clfft/client.hpp"
#include "tools/verify/trial.hpp"

using Faults = std::vector<std::string>;

/// Random data for a transform, in buffers of the least size, and the judge of the result.
class Run {
 public:
  Run(const cl::CommandQueue& queue, const fftsmith::Transform& transform)
      : queue_(queue),
        trial_(queue.getInfo<CL_QUEUE_CONTEXT>(), {.transform = transform, .guard = 0}) {
    const fftsmith::Buffers buffers = trial_.buffers();
    inputs = {buffers.input.memory(), buffers.input_imag.memory()};
    outputs = {buffers.output.memory(), buffers.output_imag.memory()};
  }

  clfftStatus enqueue(clfftPlanHandle plan, clfftDirection direction = CLFFT_FORWARD,
                      cl_mem temporary = nullptr) {
    return clfftEnqueueTransform(plan, direction, 1, &queue_(), 0, nullptr, nullptr, inputs.data(),
                                 outputs.data(), temporary);
  }

  Faults faults(fftsmith::Direction direction = fftsmith::Direction::forward) {
    return trial_.judge(queue_, direction).faults;
  }

  std::array<cl_mem, 2> inputs{};
  std::array<cl_mem, 2> outputs{};

 private:
  cl::CommandQueue queue_;
  fftsmith::verify::Trial trial_;
};

/// Runs a plan forward, and says where it did not do what `expected` says.
inline Faults faults_of(clfftPlanHandle plan, const cl::CommandQueue& queue,
                        const fftsmith::Transform& expected) {
  Run run(queue, expected);
  const clfftStatus status = run.enqueue(plan);
  return status == CLFFT_SUCCESS ? run.faults() : Faults{"status " + std::to_string(status)};
}
