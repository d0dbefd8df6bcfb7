// The networks' inner loops. Only they are compiled for AVX2 and for AVX-512, and they are chosen
// at run time, so the module loads anywhere. Both sets give the same results, bit for bit.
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

bool processor_has_avx2();

// The widest set that the processor has. Throws std::logic_error without AVX2.
const Kernels& kernels();

// For comparing the two sets on one processor. Returns whether AVX-512 is now in use.
bool allow_avx512(bool is_allowed);

}  // namespace alphago
