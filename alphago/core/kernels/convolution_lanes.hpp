// The int16 convolution itself.
#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/winograd.hpp"
#include "kernels/winograd_lanes.hpp"

namespace alphago {
namespace {

constexpr int kVectors = kSlab / kLanes;
// The most tiles to multiply at once. Their sums and operands fill the registers.
constexpr int kRows = kVectors == 1 ? 13 : 5;

// Bᵀ d B for a vector of channels of one tile, scaled to fill 16 bits.
template <int Tile>
[[ON_LANES, gnu::always_inline]] inline void transform_input(const float* corner,
                                                             std::ptrdiff_t down,
                                                             std::ptrdiff_t right,
                                                             const float* scales, std::int16_t* out,
                                                             std::ptrdiff_t next_product) {
  static constexpr auto kMatrices = winograd<Tile>();
  constexpr int kSide = Tile + 2;
  Lanes half[kSide][kSide];
#pragma GCC unroll 6
  for (int row = 0; row < kSide; ++row) {
    Lanes line[kSide];
#pragma GCC unroll 6
    for (int k = 0; k < kSide; ++k) line[k] = load(corner + row * down + k * right);
#pragma GCC unroll 6
    for (int j = 0; j < kSide; ++j) half[j][row] = combine(kMatrices.input[j], line);
  }
#pragma GCC unroll 6
  for (int j = 0; j < kSide; ++j) {
#pragma GCC unroll 6
    for (int i = 0; i < kSide; ++i) {
      const int product = i * kSide + j;
      store_rounded(out + product * next_product,
                    combine(kMatrices.input[i], half[j]) * scales[product]);
    }
  }
}

template <int Tile>
[[ON_LANES]] void transform_inputs(const Tiling& tiling, const Activations& in, std::int16_t* out) {
  static constexpr auto kMatrices = winograd<Tile>();
  constexpr int kSide = Tile + 2;
  std::array<float, static_cast<std::size_t>(kSide) * kSide> scales{};
  for (int product = 0; product < kSide * kSide; ++product) {
    scales[product] = 32767 / (in.largest * kMatrices.reach[product / kSide][product % kSide]);
  }
  const std::ptrdiff_t channels = in.channels;
  for (int tile = 0; tile < tiling.tiles(); ++tile) {
    const float* corner = in.at(tile / tiling.across * Tile - 1, tile % tiling.across * Tile - 1);
    for (int channel = 0; channel < channels; channel += kLanes) {
      transform_input<Tile>(corner + channel, in.width * channels, channels, scales.data(),
                            out + tile * channels + channel, tiling.tiles() * channels);
    }
  }
}

// [Rows tiles][inputs] × [inputs][one slab of outputs].
template <bool Vnni, int Rows>
[[ON_LANES, gnu::always_inline]] inline void multiply_tiles(const std::int16_t* tiles,
                                                            const std::int16_t* weights,
                                                            std::ptrdiff_t inputs,
                                                            const float* scales, float* out) {
  Integers sums[Rows][kVectors] = {};
#pragma GCC unroll 2
  for (std::ptrdiff_t input = 0; input < inputs; input += 2) {
    Integers pairs[kVectors];
#pragma GCC unroll 4
    for (int x = 0; x < kVectors; ++x)
      pairs[x] = load_pairs(weights + input * kSlab + x * 2 * kLanes);
#pragma GCC unroll 13
    for (int row = 0; row < Rows; ++row) {
      std::int32_t two_inputs = 0;
      std::memcpy(&two_inputs, tiles + row * inputs + input, sizeof two_inputs);
#pragma GCC unroll 4
      for (int x = 0; x < kVectors; ++x) {
        sums[row][x] = add_pairs<Vnni>(Integers{} + two_inputs, pairs[x], sums[row][x]);
      }
    }
  }
#pragma GCC unroll 20
  for (int i = 0; i < Rows * kVectors; ++i) {
    const Lanes sum = __builtin_convertvector(sums[i / kVectors][i % kVectors], Lanes);
    store(out + i * kLanes, sum * load(scales + i % kVectors * kLanes));
  }
}

// So many tiles, in blocks of `Rows` and then of each of the `Fewer`.
template <bool Vnni, int Rows, int... Fewer>
[[ON_LANES, gnu::always_inline]] inline void multiply_blocks(int count, const std::int16_t* tiles,
                                                             const std::int16_t* weights,
                                                             std::ptrdiff_t inputs,
                                                             const float* scales, float* out) {
  for (; Rows <= kRows && count >= Rows; count -= Rows) {
    multiply_tiles<Vnni, std::min(Rows, kRows)>(tiles, weights, inputs, scales, out);
    tiles += Rows * inputs;
    out += std::ptrdiff_t{Rows} * kSlab;
  }
  if constexpr (Rows > 1)
    multiply_blocks<Vnni, Fewer...>(count, tiles, weights, inputs, scales, out);
}

template <bool Vnni>
[[ON_LANES, gnu::noinline]] void multiply_slab(const Tiling& tiling, const Filters& filters,
                                               std::ptrdiff_t slab, Scratch& scratch) {
  const std::ptrdiff_t inputs = filters.inputs;
  const std::int16_t* tiles = scratch.tiles.data();
  float* out = scratch.sums.data();
  for (int product = 0; product < tiling.products(); ++product) {
    const std::ptrdiff_t block = slab * tiling.products() + product;
    const std::int16_t* weights = filters.values.data() + block * inputs * kSlab;
    const float* scales = filters.scales.data() + block * kSlab;
    multiply_blocks<Vnni, 13, 12, 9, 5, 4, 1>(tiling.tiles(), tiles, weights, inputs, scales, out);
    tiles += tiling.tiles() * inputs;
    out += std::ptrdiff_t{tiling.tiles()} * kSlab;
  }
}

// Aᵀ M A for one slab, then the bias, the residual and the ReLU. Returns the largest output.
template <int Tile>
[[ON_LANES]] float transform_outputs(const Tiling& tiling, const float* sums, float scale,
                                     const float* bias, int first, bool residual,
                                     Activations& out) {
  static constexpr auto kMatrices = winograd<Tile>();
  constexpr int kSide = Tile + 2;
  const std::ptrdiff_t next_product = std::ptrdiff_t{tiling.tiles()} * kSlab;
  const std::ptrdiff_t right = out.channels;
  const std::ptrdiff_t down = out.width * right;
  const int size = tiling.size;
  Lanes largest{};
  for (int job = 0; job < kVectors * tiling.tiles(); ++job, sums += kLanes) {
    const int top = job / kVectors / tiling.across * Tile;
    const int left = job / kVectors % tiling.across * Tile;
    const int channel = first + job % kVectors * kLanes;
    Lanes half[Tile][kSide];
#pragma GCC unroll 6
    for (int j = 0; j < kSide; ++j) {
      Lanes line[kSide];
#pragma GCC unroll 6
      for (int i = 0; i < kSide; ++i) line[i] = load(sums + (i * kSide + j) * next_product);
#pragma GCC unroll 4
      for (int row = 0; row < Tile; ++row) half[row][j] = combine(kMatrices.output[row], line);
    }
    const Lanes offset = load(bias + channel);
    float* corner = out.at(top, left) + channel;
#pragma GCC unroll 4
    for (int row = 0; row < Tile; ++row) {
#pragma GCC unroll 4
      for (int column = 0; column < Tile; ++column) {
        if (top + row >= size || left + column >= size) continue;
        float* target = corner + row * down + column * right;
        Lanes value =
            multiply_add(combine(kMatrices.output[column], half[row]), broadcast(scale), offset);
        if (residual) value += load(target);
        value = larger(value, Lanes{});
        largest = larger(largest, value);
        store(target, value);
      }
    }
  }
  std::array<float, kLanes> lanes{};
  store(lanes.data(), largest);
  return std::ranges::max(lanes);
}

template <int Tile>
void convolve_tiled(const Tiling& tiling, const Filters& filters, const float* bias,
                    const Activations& in, Activations& out, bool residual, Scratch& scratch) {
  transform_inputs<Tile>(tiling, in, scratch.tiles.data());
  out.largest = 1e-10F;
  for (int slab = 0; slab < filters.outputs / kSlab; ++slab) {
    (has_vnni() ? multiply_slab<true> : multiply_slab<false>)(tiling, filters, slab, scratch);
    out.largest =
        std::max(out.largest, transform_outputs<Tile>(tiling, scratch.sums.data(), in.largest, bias,
                                                      slab * kSlab, residual, out));
  }
}

inline void convolve(const Tiling& tiling, const Filters& filters, std::span<const float> bias,
                     const Activations& in, Activations& out, bool residual, Scratch& scratch) {
  const auto tiled = tiling.tile == 3 ? convolve_tiled<3> : convolve_tiled<4>;
  tiled(tiling, filters, bias.data(), in, out, residual, scratch);
}

}  // namespace
}  // namespace alphago
