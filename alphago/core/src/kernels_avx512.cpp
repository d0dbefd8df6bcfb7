#include "kernels.hpp"

#if defined(__x86_64__)
#include "lanes_avx512.hpp"
// Those lanes are what these are compiled for.
#include "convolution_lanes.hpp"
#include "layer_lanes.hpp"

namespace alphago {

const Kernels kAvx512Kernels{convolve, run_layer<ForwardPass>, run_layer<BackwardPass>};

}  // namespace alphago
#endif
