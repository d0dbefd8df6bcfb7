// Eight floats at once. A source includes this or another `lanes_*.hpp`, and then any
// `*_lanes.hpp`, whose functions are thereby compiled for those instructions and private to that
// source.
#pragma once

#include <cpuid.h>
#include <immintrin.h>

#include <cstdint>

#define ON_LANES gnu::target("avx2,fma")

namespace alphago {
namespace {

using Lanes = __m256;
using Integers [[gnu::vector_size(32)]] = std::int32_t;
constexpr int kLanes = 8;
constexpr int kRegisters = 16;

[[ON_LANES]] inline Lanes load(const float* from) { return _mm256_loadu_ps(from); }
[[ON_LANES]] inline void store(float* to, Lanes values) { _mm256_storeu_ps(to, values); }
[[ON_LANES]] inline Lanes broadcast(float value) { return _mm256_set1_ps(value); }
[[ON_LANES]] inline Lanes multiply_add(Lanes a, Lanes b, Lanes c) {
  return _mm256_fmadd_ps(a, b, c);
}
// It is b if either is a NaN.
[[ON_LANES]] inline Lanes larger(Lanes a, Lanes b) { return _mm256_max_ps(a, b); }

[[ON_LANES]] inline void store_rounded(std::int16_t* to, Lanes values) {
  const __m256i whole = _mm256_cvtps_epi32(values);
  _mm_storeu_si128(
      reinterpret_cast<__m128i*>(to),
      _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
}
[[ON_LANES]] inline Integers load_pairs(const std::int16_t* from) {
  return reinterpret_cast<Integers>(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
}
// Each lane of a and of b holds two int16. VNNI multiplies and adds them in one instruction.
template <bool Vnni>
[[ON_LANES]] inline Integers add_pairs(Integers a, Integers b, Integers sum) {
  if constexpr (Vnni) {
    asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(b), "x"(a));
  } else {
    sum += reinterpret_cast<Integers>(
        _mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
    asm(""
        : "+x"(sum));  // Pins the sums to registers, which GCC would otherwise reorder and spill.
  }
  return sum;
}
inline bool has_vnni() {
  unsigned features = 0, unused = 0;  // Older compilers have no name for AVX-VNNI.
  static const bool has = __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) != 0 &&
                          (features >> 4 & 1) != 0;
  return has;
}

// These lanes have no products in bf16.
constexpr bool has_bf16() { return false; }
[[ON_LANES]] inline void store_bf16(float*, Lanes) {}
[[ON_LANES]] inline Lanes add_bf16_pairs(Lanes, Lanes, Lanes sum) { return sum; }

}  // namespace
}  // namespace alphago
