#include "kernels/kernels.hpp"

#if defined(__aarch64__)
#include "kernels/lanes_neon.hpp"
// Those lanes are what these are compiled for.
#include "kernels/convolution_lanes.hpp"
#include "kernels/layer_lanes.hpp"

namespace alphago {

const Kernels kNeonKernels{convolve, run_layer<ForwardPass>, run_layer<BackwardPass>};

}  // namespace alphago
#endif
