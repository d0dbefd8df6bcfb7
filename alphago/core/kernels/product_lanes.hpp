// Products of small fp32 matrices, whose rows may lie far apart.
#pragma once

#include <cstddef>

#include "kernels/aligned.hpp"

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
template <bool Gradient, bool Paired, int Rows, int Vectors>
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
      for (int x = 0; x < Vectors; ++x) {
        Lanes& sum = sums[row][x];
        sum = Paired ? add_bf16_pairs(left, right[x], sum) : multiply_add(left, right[x], sum);
      }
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
template <bool Gradient, bool Paired, int Rows, int Vectors = kMostVectors>
[[ON_LANES, gnu::always_inline]] inline void multiply_rows(const ProductShape& shape,
                                                           std::ptrdiff_t top,
                                                           Strided<const float> a,
                                                           Strided<const float> b, Strided<float> c,
                                                           int column = 0) {
  const float* left = a.values + top * (Gradient ? 1 : a.next_row);
  for (; shape.columns - column >= Vectors * kLanes; column += Vectors * kLanes) {
    multiply_block<Gradient, Paired, Rows, Vectors>(
        shape.depth, {left, a.next_row}, {b.values + column, b.next_row},
        {c.values + top * c.next_row + column, c.next_row});
  }
  if constexpr (Vectors * kLanes > 16) {
    multiply_rows<Gradient, Paired, Rows, Vectors - 1>(shape, top, a, b, c, column);
  }
}

// c = a b, or for a `Gradient` c += aᵀ b. `Paired` operands hold two bf16 in each float.
template <bool Gradient, bool Paired = false>
[[ON_LANES, gnu::noinline]] void multiply(ProductShape shape, Strided<const float> a,
                                          Strided<const float> b, Strided<float> c) {
  int top = 0;
  for (; shape.rows - top >= 6 && shape.rows - top != 8; top += 6) {
    multiply_rows<Gradient, Paired, 6>(shape, top, a, b, c);
  }
  for (; shape.rows - top >= 4; top += 4) multiply_rows<Gradient, Paired, 4>(shape, top, a, b, c);
  for (; top < shape.rows; ++top) multiply_rows<Gradient, Paired, 1>(shape, top, a, b, c);
}

// The same products, but in bf16 if that is wanted and the processor then makes two at once.
class Products {
 public:
  Products(std::size_t longest_side, bool in_bf16)
      : in_bf16_(in_bf16 && has_bf16()),
        left_(in_bf16_ ? longest_side * longest_side : 0),
        right_(left_.size()) {}

  template <bool Gradient>
  [[ON_LANES]] void multiply(ProductShape shape, Strided<const float> a, Strided<const float> b,
                             Strided<float> c) {
    if (!in_bf16_) return alphago::multiply<Gradient>(shape, a, b, c);
    const int pairs = (shape.depth + 1) / 2;
    pair_rows(b, shape.depth, shape.columns, right_.data());
    if (Gradient) pair_rows(a, shape.depth, shape.rows, left_.data());
    for (int row = 0; !Gradient && row < shape.rows; ++row) {
      for (int k = 0; k < shape.depth; k += kLanes) {
        store_bf16(&left_[row * pairs + k / 2], load(a.values + row * a.next_row + k));
      }
    }
    alphago::multiply<Gradient, true>({shape.rows, pairs, shape.columns},
                                      {left_.data(), Gradient ? shape.rows : pairs},
                                      {right_.data(), shape.columns}, c);
  }

 private:
  // Joins each two rows, the first in the lower halves of the floats and the second in the upper.
  [[ON_LANES]] static void pair_rows(Strided<const float> from, int rows, int columns, float* to) {
    using Bits [[gnu::vector_size(sizeof(Lanes))]] = std::uint32_t;
    for (int row = 0; row < rows; row += 2, from.values += 2 * from.next_row) {
      for (int x = 0; x < columns; x += kLanes, to += kLanes) {
        const Lanes second = row + 1 < rows ? load(from.values + from.next_row + x) : Lanes{};
        const Bits lower = reinterpret_cast<Bits>(load(from.values + x)) + 0x8000;
        const Bits upper = reinterpret_cast<Bits>(second) + 0x8000;
        store(to, reinterpret_cast<Lanes>(lower >> 16 | (upper & 0xFFFF0000)));
      }
    }
  }

  bool in_bf16_;
  AlignedVector<float> left_;
  AlignedVector<float> right_;
};

}  // namespace
}  // namespace alphago
