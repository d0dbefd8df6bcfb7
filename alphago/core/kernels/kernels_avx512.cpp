#include "kernels/kernels.hpp"

#if defined(__x86_64__)
#include "kernels/lanes_avx512.hpp"
// Those lanes are what these are compiled for.
#include "kernels/convolution_lanes.hpp"
#include "kernels/layer_lanes.hpp"

namespace alphago {

const Kernels kAvx512Kernels{convolve, run_layer<ForwardPass>, run_layer<BackwardPass>};

}  // namespace alphago
#endif
