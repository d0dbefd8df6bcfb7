// The networks' inner loops. Only they are compiled for AVX2, AVX-512 or NEON, and they are chosen
// at run time, so the module loads anywhere. Short of bf16, all give the same results bit for bit.
#pragma once

#include "kernels/layer.hpp"
#include "kernels/winograd.hpp"

namespace alphago {

struct Kernels {
  // out = ReLU(filters * in + bias), or with `residual` ReLU(out + filters * in + bias).
  void (*convolve)(const Tiling& tiling, const Filters& filters, std::span<const float> bias,
                   const Activations& in, Activations& out, bool residual, Scratch& scratch);
  void (*forward)(const LayerShape& shape, const ForwardPass& pass);
  void (*backward)(const LayerShape& shape, const BackwardPass& pass);
};

extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;
extern const Kernels kNeonKernels;

// Whether the processor has AVX2 or NEON.
bool has_kernels();

// The widest set that the processor has. Throws std::logic_error if it has none.
const Kernels& kernels();

// For comparing the two sets on one processor. Returns whether AVX-512 is now in use.
bool allow_avx512(bool is_allowed);

}  // namespace alphago
