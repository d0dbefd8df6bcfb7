// Four floats at once on 64-bit ARM, under the names of `lanes_avx2.hpp`.
#pragma once

#include <arm_neon.h>

#include <cstdint>

#define ON_LANES gnu::hot  // Every such processor has NEON, so there is no target to ask for.

namespace alphago {
namespace {

using Lanes = float32x4_t;
using Integers = int32x4_t;
constexpr int kLanes = 4;
constexpr int kRegisters = 32;

inline Lanes load(const float* from) { return vld1q_f32(from); }
inline void store(float* to, Lanes values) { vst1q_f32(to, values); }
inline Lanes broadcast(float value) { return vdupq_n_f32(value); }
inline Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return vfmaq_f32(c, a, b); }
inline Lanes larger(Lanes a, Lanes b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }

inline void store_rounded(std::int16_t* to, Lanes values) {
  vst1_s16(to, vqmovn_s32(vcvtnq_s32_f32(values)));
}
inline Integers load_pairs(const std::int16_t* from) {
  return vreinterpretq_s32_s16(vld1q_s16(from));
}
// Every lane of a holds the same two int16. Parting those of b is shared by all the rows of a
// block.
template <bool>
inline Integers add_pairs(Integers a, Integers b, Integers sum) {
  const int16x4_t two = vget_low_s16(vreinterpretq_s16_s32(a));
  return vmlal_lane_s16(vmlal_lane_s16(sum, vmovn_s32(b), two, 0), vshrn_n_s32(b, 16), two, 1);
}
constexpr bool has_vnni() { return false; }

// These lanes have no products in bf16.
constexpr bool has_bf16() { return false; }
inline void store_bf16(float*, Lanes) {}
inline Lanes add_bf16_pairs(Lanes, Lanes, Lanes sum) { return sum; }

}  // namespace
}  // namespace alphago
