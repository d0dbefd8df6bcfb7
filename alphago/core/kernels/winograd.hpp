// 3×3 convolutions by Winograd's minimal filtering, with 16-bit integer products.
//
// F(m, 3) makes an m × m tile of outputs from (m + 2)² products where the direct way takes 9 m²:
//   Y = Aᵀ [ Σ over input channels of (G g Gᵀ) ⊙ (Bᵀ d B) ] A.
// The transforms run in fp32. The sums, which are nearly all of the work, run in int16.
#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <span>

#include "kernels/aligned.hpp"

namespace alphago {

constexpr int kSlab = 16;  // Output channels that are computed together.

// The matrices of F(Tile, 3), by Toom-Cook interpolation at some points and at infinity.
template <int Tile>
struct Winograd {
  static constexpr int kSide = Tile + 2;
  std::array<std::array<float, kSide>, kSide> input{};  // Bᵀ
  std::array<std::array<float, 3>, kSide> filter{};     // G
  std::array<std::array<float, kSide>, Tile> output{};  // Aᵀ
  std::array<std::array<float, kSide>, kSide> reach{};  // The largest |Bᵀ d B| for d in [0, 1].

  explicit constexpr Winograd(const std::array<double, kSide - 1>& points) {
    for (int i = 0; i < kSide; ++i) interpolate(points, i);
    for (int i = 0; i < kSide; ++i) {
      for (int j = 0; j < kSide; ++j) {
        std::array<float, 2> by_sign{};
        for (const float a : input[i]) {
          for (const float b : input[j]) by_sign[a * b < 0] += a * b;
        }
        reach[i][j] = by_sign[0] > -by_sign[1] ? by_sign[0] : -by_sign[1];
      }
    }
  }

 private:
  constexpr void interpolate(const std::array<double, kSide - 1>& points, int i) {
    const bool is_infinity = i == kSide - 1;
    std::array<double, kSide> polynomial{1};  // Π (x - point) over all the other points.
    double divisor = 1;
    for (int other = 0; other < kSide - 1; ++other) {
      if (other == i) continue;
      for (int k = kSide - 1; k >= 0; --k) {
        polynomial[k] = (k > 0 ? polynomial[k - 1] : 0) - points[other] * polynomial[k];
      }
      if (!is_infinity) divisor *= points[i] - points[other];
    }
    for (int k = 0; k < kSide; ++k) {
      const bool is_zero = polynomial[k] * polynomial[k] < 1e-18;
      input[i][k] = is_zero ? 0 : static_cast<float>(polynomial[k]);
    }
    if (is_infinity) {
      filter[i][2] = output[Tile - 1][i] = 1;
      return;
    }
    double power = 1;
    for (int k = 0; k < Tile; ++k, power *= points[i]) {
      if (k < 3) filter[i][k] = static_cast<float>(power / divisor);
      output[k][i] = static_cast<float>(power);
    }
  }
};

// Points near the unit circle keep the rounding errors small.
template <int Tile>
constexpr Winograd<Tile> winograd() {
  constexpr double kRoot2 = std::numbers::sqrt2;
  if constexpr (Tile == 3) {
    return Winograd<3>({0, 1, -1, 2});
  } else {
    return Winograd<4>({0, 1 / kRoot2, -1 / kRoot2, kRoot2, -kRoot2});
  }
}

// How a board is cut into tiles: of 3 or of 4, whichever takes fewer products.
struct Tiling {
  explicit Tiling(int board_size);

  int size;
  int tile;
  int across;

  int tiles() const { return across * across; }
  int products() const { return (tile + 2) * (tile + 2); }
  int padded() const { return across * tile + 2; }
  // G g Gᵀ for one product: the factor of each of a filter's nine taps.
  std::array<float, 9> taps(int product) const;
};

// Non-negative values as [padded row][padded column][channel], with zeros off the board.
struct Activations {
  Activations(const Tiling& tiling, int depth);

  float* at(int row, int column) { return values.data() + offset(row, column); }
  const float* at(int row, int column) const { return values.data() + offset(row, column); }
  std::ptrdiff_t offset(int row, int column) const {
    return static_cast<std::ptrdiff_t>((row + 1) * width + column + 1) * channels;
  }

  int width;
  int channels;
  AlignedVector<float> values;
  float largest = 0;
};

// Filters in the Winograd domain, rounded so that no sum can overflow 32 bits.
struct Filters {
  // The weights are [outputs][inputs][3][3], and both counts are multiples of 16.
  Filters(const Tiling& tiling, std::span<const float> weights, int output_count);

  int inputs;
  int outputs;
  AlignedVector<std::int16_t> values;  // [slab][product][input pair][output in slab][2]
  AlignedVector<float> scales;         // [slab][product][output in slab]
};

struct Scratch {
  Scratch(const Tiling& tiling, int most_channels);

  AlignedVector<std::int16_t> tiles;  // [product][tile][input]
  AlignedVector<float> sums;          // [product][tile][output in slab]
};

}  // namespace alphago
