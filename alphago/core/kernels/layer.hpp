// One layer of training, ReLU(filters * in + bias + shortcut), by Winograd's method in fp32.
//
// Boards are [position][row][column][channel], with a multiple of 16 channels. Filters are in the
// Winograd domain, [product][channel read][channel written].
#pragma once

#include "kernels/winograd.hpp"

namespace alphago {

struct LayerShape {
  Tiling tiling;
  int positions;
  int inputs;
  int outputs;
};

struct ForwardPass {
  const float* in;
  const float* filters;
  const float* bias;      // [position][output]
  const float* shortcut;  // May be null.
  float* out;
};

// The gradient of a convolution's input is a convolution too, by the filters turned through 180°
// and read the other way. The filters' gradient comes from the same transformed tiles.
struct BackwardPass {
  const float* in;
  const float* out;
  const float* turned_filters;
  const float* out_gradient;
  float* sum_gradient;     // Before the ReLU, and so the shortcut's gradient.
  float* bias_gradient;    // [position][output]
  float* turned_gradient;  // Of the turned filters.
  float* in_gradient;      // May be null.
};

}  // namespace alphago
