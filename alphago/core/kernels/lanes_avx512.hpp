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
template <bool Vnni>
[[ON_LANES]] inline Integers add_pairs(Integers a, Integers b, Integers sum) {
  if constexpr (Vnni) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(b), "v"(a));
  } else {
    sum += reinterpret_cast<Integers>(
        _mm512_madd_epi16(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
    asm("" : "+v"(sum));
  }
  return sum;
}
inline bool has_vnni() { return __builtin_cpu_supports("avx512vnni"); }

inline bool has_bf16() { return __builtin_cpu_supports("avx512bf16"); }
// Fills half as many floats as it is given.
[[ON_LANES]] inline void store_bf16(float* to, Lanes values) {
  const __m512i half = _mm512_set1_epi32(0x8000);
  const __m512i rounded =
      _mm512_maskz_srli_epi32(kAll, _mm512_add_epi32(_mm512_castps_si512(values), half), 16);
  _mm512_mask_cvtepi32_storeu_epi16(to, kAll, rounded);
}
[[ON_LANES]] inline Lanes add_bf16_pairs(Lanes a, Lanes b, Lanes sum) {
  asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(b), "v"(a));
  return sum;
}

}  // namespace
}  // namespace alphago
