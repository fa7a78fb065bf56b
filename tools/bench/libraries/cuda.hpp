#pragma once

// What cuFFT's users write for themselves: memory, and the kernels between the transforms.

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "tools/bench/library.hpp"

namespace fftsmith::bench::cuda {

void check(cudaError_t status, const char* call);

using Memory = std::shared_ptr<void>;
Memory allocate(std::size_t bytes);

constexpr std::size_t widest_access_bytes = 16;

std::string type_name(Scalar type);
/// NAME_0, NAME_1 and NAME_2, of which those that the shape lacks come first.
std::string constants(const char* name, tools::Shape shape, std::size_t filler);
/// A kernel that writes `vectors` vectors of `width` scalars, and reads at most `scalars_read`.
Launch plan_kernel(const std::string& definitions, const std::string& source, std::size_t width,
                   std::size_t vectors, std::size_t scalars_read, void* read, void* written);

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

/// The same for a real filter.
Launch plan_real_product(const Array& spectra, const void* filter, std::size_t batch);

/// Pads or crops the half spectra of real signals about zero frequency.
Launch plan_modes(const Array& from, const Array& to, std::size_t batch,
                  const tools::Shape& from_modes, const tools::Shape& to_modes);

/// Cuts real signals into frames, and multiplies those by a window of their own type.
Launch plan_frames(const Array& signal, const Array& frames, std::size_t batch, const Stft& stft,
                   const void* window);

Launch plan_power(const Array& from, const Array& to, std::size_t batch);

}  // namespace fftsmith::bench::cuda
