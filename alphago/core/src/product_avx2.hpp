// Products of small fp32 matrices, whose rows may lie far apart. For x86-64 only.
#pragma once

#include <immintrin.h>

#include <cstddef>

namespace alphago {

template <typename T>
struct Strided {
  T* values;
  std::ptrdiff_t next_row;

  operator Strided<const T>() const { return {values, next_row}; }
};

// [rows][depth] × [depth][columns]. The columns are a multiple of 16.
struct ProductShape {
  int rows;
  int depth;
  int columns;
};

// `Rows` rows of the product, sixteen columns at a time. Six rows fill the registers.
template <bool Gradient, int Rows>
[[gnu::target("avx2,fma"), gnu::always_inline]] inline void multiply_rows(const ProductShape& shape,
                                                                          std::ptrdiff_t top,
                                                                          Strided<const float> a,
                                                                          Strided<const float> b,
                                                                          Strided<float> c) {
  const std::ptrdiff_t down = Gradient ? 1 : a.next_row, deeper = Gradient ? a.next_row : 1;
  for (int column = 0; column < shape.columns; column += 16) {
    float* out = c.values + top * c.next_row + column;
    const float* left = a.values + top * down;
    const float* right = b.values + column;
    __m256 sums[Rows][2] = {};
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
      __builtin_prefetch(out + row * c.next_row);
      if (!Gradient && top + Rows + row < shape.rows) {
        __builtin_prefetch(left + (Rows + row) * down + column % shape.depth);
      }
    }
#pragma GCC unroll 4
    for (int k = 0; k < shape.depth; ++k, left += deeper, right += b.next_row) {
      const __m256 low = _mm256_loadu_ps(right), high = _mm256_loadu_ps(right + 8);
#pragma GCC unroll 6
      for (int row = 0; row < Rows; ++row) {
        const __m256 factor = _mm256_set1_ps(left[row * down]);
        sums[row][0] = _mm256_fmadd_ps(factor, low, sums[row][0]);
        sums[row][1] = _mm256_fmadd_ps(factor, high, sums[row][1]);
      }
    }
#pragma GCC unroll 12
    for (int i = 0; i < 2 * Rows; ++i) {
      float* target = out + i / 2 * c.next_row + i % 2 * 8;
      const __m256 sum = sums[i / 2][i % 2];
      _mm256_storeu_ps(target, Gradient ? sum + _mm256_loadu_ps(target) : sum);
    }
  }
}

// c = a b, or for a `Gradient` c += aᵀ b.
template <bool Gradient>
[[gnu::target("avx2,fma"), gnu::noinline]] void multiply(ProductShape shape, Strided<const float> a,
                                                         Strided<const float> b, Strided<float> c) {
  int top = 0;
  for (; shape.rows - top >= 6 && shape.rows - top != 8; top += 6) {
    multiply_rows<Gradient, 6>(shape, top, a, b, c);
  }
  for (; shape.rows - top >= 4; top += 4) multiply_rows<Gradient, 4>(shape, top, a, b, c);
  for (; top < shape.rows; ++top) multiply_rows<Gradient, 1>(shape, top, a, b, c);
}

}  // namespace alphago
