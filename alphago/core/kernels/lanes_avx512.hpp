// Sixteen floats at once, under the names of `lanes_avx2.hpp`.
#pragma once

#include <immintrin.h>

#include <cstdint>

#define ON_LANES gnu::target("avx512f,avx512bw")

namespace alphago {
namespace {

using Lanes = __m512;
using Integers [[gnu::vector_size(64)]] = std::int32_t;
constexpr int kLanes = 16;
constexpr int kRegisters = 32;
constexpr __mmask16 kAll = 0xFFFF;  // GCC 12 warns falsely of some intrinsics without a mask.

[[ON_LANES]] inline Lanes load(const float* from) { return _mm512_loadu_ps(from); }
[[ON_LANES]] inline void store(float* to, Lanes values) { _mm512_storeu_ps(to, values); }
[[ON_LANES]] inline Lanes broadcast(float value) { return _mm512_set1_ps(value); }
[[ON_LANES]] inline Lanes multiply_add(Lanes a, Lanes b, Lanes c) {
  return _mm512_fmadd_ps(a, b, c);
}
[[ON_LANES]] inline Lanes larger(Lanes a, Lanes b) { return _mm512_maskz_max_ps(kAll, a, b); }

[[ON_LANES]] inline void store_rounded(std::int16_t* to, Lanes values) {
  _mm512_mask_cvtsepi32_storeu_epi16(to, kAll, _mm512_maskz_cvtps_epi32(kAll, values));
}
[[ON_LANES]] inline Integers load_pairs(const std::int16_t* from) {
  return reinterpret_cast<Integers>(_mm512_loadu_si512(reinterpret_cast<const __m512i*>(from)));
}
[[ON_LANES]] inline Integers dot_pairs(Integers a, Integers b) {
  return reinterpret_cast<Integers>(
      _mm512_madd_epi16(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
}

}  // namespace
}  // namespace alphago
