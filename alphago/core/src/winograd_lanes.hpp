// Winograd's transforms on eight channels at once. For x86-64 only.
#pragma once

#include <immintrin.h>

#include <array>

namespace alphago {

constexpr int kLanes = 8;

// Σ row[k] · values[k]. Once unrolled, the zeros and ones of a constant row cost nothing.
template <std::size_t Length>
[[gnu::target("avx2,fma"), gnu::always_inline]] inline __m256 combine(
    const std::array<float, Length>& row, const __m256* values) {
  __m256 sum = _mm256_setzero_ps();
  bool is_first = true;
#pragma GCC unroll 6
  for (int k = Length - 1; k >= 0; --k) {
    if (row[k] == 0) continue;
    const __m256 value = values[k];
    if (is_first) {
      sum = row[k] == 1 ? value : value * row[k];
    } else if (row[k] == 1 || row[k] == -1) {
      sum = row[k] == 1 ? sum + value : sum - value;
    } else {
      sum = _mm256_fmadd_ps(value, _mm256_set1_ps(row[k]), sum);
    }
    is_first = false;
  }
  return sum;
}

}  // namespace alphago
