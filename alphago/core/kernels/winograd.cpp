#include "kernels/winograd.hpp"

#include <algorithm>
#include <cmath>

namespace alphago {
namespace {

constexpr float kLargestInput = 32767;

int tiles_across(int size, int tile) { return (size + tile - 1) / tile; }

template <int Tile>
std::array<float, 9> taps_of(int product) {
  constexpr auto kMatrices = winograd<Tile>();
  std::array<float, 9> factors{};
  for (int tap = 0; tap < 9; ++tap) {
    factors[tap] = kMatrices.filter[product / (Tile + 2)][tap / 3] *
                   kMatrices.filter[product % (Tile + 2)][tap % 3];
  }
  return factors;
}

// The factors of the taps, with the input's scale folded in.
template <int Tile>
std::array<float, 9> tap_factors(int product) {
  constexpr auto kMatrices = winograd<Tile>();
  const float reach = kMatrices.reach[product / (Tile + 2)][product % (Tile + 2)];
  auto factors = taps_of<Tile>(product);
  for (float& factor : factors) factor = factor * reach / kLargestInput;
  return factors;
}

}  // namespace

Tiling::Tiling(int board_size)
    : size(board_size),
      tile(tiles_across(size, 3) * 5 <= tiles_across(size, 4) * 6 ? 3 : 4),
      across(tiles_across(size, tile)) {}

std::array<float, 9> Tiling::taps(int product) const {
  return tile == 3 ? taps_of<3>(product) : taps_of<4>(product);
}

Activations::Activations(const Tiling& tiling, int depth)
    : width(tiling.padded()),
      channels(depth),
      values(static_cast<std::size_t>(width) * width * depth) {}

Scratch::Scratch(const Tiling& tiling, int most_channels)
    : tiles(static_cast<std::size_t>(tiling.products()) * tiling.tiles() * most_channels),
      sums(static_cast<std::size_t>(tiling.products()) * tiling.tiles() * kSlab) {}

Filters::Filters(const Tiling& tiling, std::span<const float> weights, int output_count)
    : inputs(static_cast<int>(weights.size() / 9 / output_count)),
      outputs(output_count),
      values(static_cast<std::size_t>(tiling.products()) * inputs * outputs),
      scales(static_cast<std::size_t>(tiling.products()) * outputs) {
  std::vector<float> column(inputs);
  for (int product = 0; product < tiling.products(); ++product) {
    const auto factors = tiling.tile == 3 ? tap_factors<3>(product) : tap_factors<4>(product);
    for (int output = 0; output < outputs; ++output) {
      float total = 0;
      float largest = 1e-30F;
      const float* taps = &weights[static_cast<std::size_t>(output) * inputs * 9];
      for (float& value : column) {
        value = 0;
        for (const float factor : factors) value += factor * *taps++;
        total += std::abs(value);
        largest = std::max(largest, std::abs(value));
      }
      // Inputs stay within 2^15, so weights whose magnitudes sum to under 2^16 cannot overflow.
      const float scale = std::max(total / static_cast<float>(65535 - inputs), largest / 32767);
      const std::size_t block =
          static_cast<std::size_t>(output / kSlab) * tiling.products() + product;
      scales[block * kSlab + output % kSlab] = scale;
      for (int input = 0; input < inputs; ++input) {
        const std::size_t pair = block * (inputs / 2) + input / 2;
        values[(pair * kSlab + output % kSlab) * 2 + input % 2] =
            static_cast<std::int16_t>(std::lrint(column[input] / scale));
      }
    }
  }
}

}  // namespace alphago
