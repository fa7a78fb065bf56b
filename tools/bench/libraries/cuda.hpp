#pragma once

// What cuFFT's users write for themselves: memory, and the kernels between the transforms.

#include <cuda_runtime_api.h>

#include <memory>

#include "tools/bench/library.hpp"

namespace fftsmith::bench::cuda {

void check(cudaError_t status, const char* call);

using Memory = std::shared_ptr<void>;
Memory allocate(std::size_t bytes);

/// A batch of packed, row-major arrays of rank 3 or less.
struct Array {
  void* memory = nullptr;
  Operand operand{};
};

/// Fills `to` with (from - bias) * scale, from the point `first` of `from` on, and with zeros where
/// that has ended.
Launch plan_reshape(const Array& from, const Array& to, std::size_t batch, tools::Shape first,
                    double scale = 1, double bias = 0);

/// Multiplies each complex array of a batch by `filter`.
Launch plan_product(const Array& spectra, void* filter, std::size_t batch);

}  // namespace fftsmith::bench::cuda
