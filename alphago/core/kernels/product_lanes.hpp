// Products of small fp32 matrices, whose rows may lie far apart.
#pragma once

#include <cstddef>

namespace alphago {
namespace {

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

constexpr int kMostVectors = kRegisters / 8;  // With six rows, their sums fill the registers.

// The product's block of `Rows` rows and `Vectors` vectors, whose operands begin at a, b and c.
template <bool Gradient, int Rows, int Vectors>
[[ON_LANES, gnu::always_inline]] inline void multiply_block(int depth, Strided<const float> a,
                                                            Strided<const float> b,
                                                            Strided<float> c) {
  const std::ptrdiff_t down = Gradient ? 1 : a.next_row, deeper = Gradient ? a.next_row : 1;
  Lanes sums[Rows][Vectors] = {};
#pragma GCC unroll 6
  for (int row = 0; row < Rows; ++row) {
#pragma GCC unroll 4
    for (int x = 0; x < Vectors * kLanes; x += 16) {  // Each cache line.
      __builtin_prefetch(c.values + row * c.next_row + x);
      if (!Gradient) __builtin_prefetch(a.values + (Rows + row) * down + x);
    }
  }
#pragma GCC unroll 4
  for (int k = 0; k < depth; ++k, a.values += deeper, b.values += b.next_row) {
    Lanes right[Vectors];
#pragma GCC unroll 4
    for (int x = 0; x < Vectors; ++x) right[x] = load(b.values + x * kLanes);
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
      const Lanes left = broadcast(a.values[row * down]);
#pragma GCC unroll 4
      for (int x = 0; x < Vectors; ++x) sums[row][x] = multiply_add(left, right[x], sums[row][x]);
    }
  }
#pragma GCC unroll 24
  for (int i = 0; i < Rows * Vectors; ++i) {
    float* target = c.values + i / Vectors * c.next_row + i % Vectors * kLanes;
    const Lanes sum = sums[i / Vectors][i % Vectors];
    store(target, Gradient ? sum + load(target) : sum);
  }
}

// `Rows` rows of the product from `column` on, in blocks that are as wide as they can be.
template <bool Gradient, int Rows, int Vectors = kMostVectors>
[[ON_LANES, gnu::always_inline]] inline void multiply_rows(const ProductShape& shape,
                                                           std::ptrdiff_t top,
                                                           Strided<const float> a,
                                                           Strided<const float> b, Strided<float> c,
                                                           int column = 0) {
  const float* left = a.values + top * (Gradient ? 1 : a.next_row);
  for (; shape.columns - column >= Vectors * kLanes; column += Vectors * kLanes) {
    multiply_block<Gradient, Rows, Vectors>(shape.depth, {left, a.next_row},
                                            {b.values + column, b.next_row},
                                            {c.values + top * c.next_row + column, c.next_row});
  }
  if constexpr (Vectors * kLanes > 16) {
    multiply_rows<Gradient, Rows, Vectors - 1>(shape, top, a, b, c, column);
  }
}

// c = a b, or for a `Gradient` c += aᵀ b.
template <bool Gradient>
[[ON_LANES, gnu::noinline]] void multiply(ProductShape shape, Strided<const float> a,
                                          Strided<const float> b, Strided<float> c) {
  int top = 0;
  for (; shape.rows - top >= 6 && shape.rows - top != 8; top += 6) {
    multiply_rows<Gradient, 6>(shape, top, a, b, c);
  }
  for (; shape.rows - top >= 4; top += 4) multiply_rows<Gradient, 4>(shape, top, a, b, c);
  for (; top < shape.rows; ++top) multiply_rows<Gradient, 1>(shape, top, a, b, c);
}

}  // namespace
}  // namespace alphago
