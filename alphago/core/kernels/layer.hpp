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
//
// `in` came out of a ReLU, so gradients are handed on as they are before each ReLU.
struct BackwardPass {
  const float* in;
  const float* turned_filters;
  const float* out_gradient;
  float* turned_gradient;  // Of the turned filters.
  float* in_gradient;      // May be null, and then the next three are not used.
  bool accumulates;        // Whether `in_gradient` already holds that of a shortcut.
  const float* offset;     // [position][input]: a further gradient for every point.
  float* bias_gradient;    // [position][input]: `in_gradient` summed over the board.
  bool in_bf16;            // Whether to round the operands of the products, where that is quicker.
};

}  // namespace alphago
