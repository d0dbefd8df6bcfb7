// The convolution itself. Only these functions are compiled for AVX2, so the module loads anywhere.
#include <stdexcept>

#include "winograd.hpp"

#if defined(__x86_64__)
#include <algorithm>
#include <cstring>

#include "winograd_lanes.hpp"

namespace alphago {
namespace {

// Tiles multiplied at once: ten sums, which with their operands fill the registers.
constexpr int kRows = 5;

// Bᵀ d B for eight channels of one tile, scaled to fill 16 bits.
template <int Tile>
[[gnu::target("avx2,fma"), gnu::always_inline]] inline void transform_input(
    const float* corner, std::ptrdiff_t down, std::ptrdiff_t right, const float* scales,
    std::int16_t* out, std::ptrdiff_t next_product) {
  static constexpr auto kMatrices = winograd<Tile>();
  constexpr int kSide = Tile + 2;
  __m256 half[kSide][kSide];
#pragma GCC unroll 6
  for (int row = 0; row < kSide; ++row) {
    __m256 line[kSide];
#pragma GCC unroll 6
    for (int k = 0; k < kSide; ++k) line[k] = _mm256_loadu_ps(corner + row * down + k * right);
#pragma GCC unroll 6
    for (int j = 0; j < kSide; ++j) half[j][row] = combine(kMatrices.input[j], line);
  }
#pragma GCC unroll 6
  for (int j = 0; j < kSide; ++j) {
#pragma GCC unroll 6
    for (int i = 0; i < kSide; ++i) {
      const int product = i * kSide + j;
      const __m256i whole =
          _mm256_cvtps_epi32(combine(kMatrices.input[i], half[j]) * scales[product]);
      _mm_storeu_si128(
          reinterpret_cast<__m128i*>(out + product * next_product),
          _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
    }
  }
}

template <int Tile>
[[gnu::target("avx2,fma")]] void transform_inputs(const Tiling& tiling, const Activations& in,
                                                  std::int16_t* out) {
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
template <int Rows>
[[gnu::target("avx2,fma"), gnu::always_inline]] inline void multiply(const std::int16_t* tiles,
                                                                     const std::int16_t* weights,
                                                                     std::ptrdiff_t inputs,
                                                                     const float* scales,
                                                                     float* out) {
  using Sums [[gnu::vector_size(32)]] = std::int32_t;
  Sums sums[Rows][2] = {};
#pragma GCC unroll 2
  for (std::ptrdiff_t input = 0; input < inputs; input += 2) {
    const auto* pair = reinterpret_cast<const __m256i*>(weights + input * kSlab);
    const __m256i low = _mm256_loadu_si256(pair);
    const __m256i high = _mm256_loadu_si256(pair + 1);
#pragma GCC unroll 5
    for (int row = 0; row < Rows; ++row) {
      std::int32_t two_inputs = 0;
      std::memcpy(&two_inputs, tiles + row * inputs + input, sizeof two_inputs);
      const __m256i spread = _mm256_set1_epi32(two_inputs);
      sums[row][0] += reinterpret_cast<Sums>(_mm256_madd_epi16(spread, low));
      sums[row][1] += reinterpret_cast<Sums>(_mm256_madd_epi16(spread, high));
      // Pins the sums to registers, which GCC would otherwise reorder and spill.
      asm("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
    }
  }
#pragma GCC unroll 10
  for (std::ptrdiff_t i = 0; i < std::ptrdiff_t{2} * Rows; ++i) {
    const __m256 sum = _mm256_cvtepi32_ps(reinterpret_cast<__m256i>(sums[i / 2][i % 2]));
    _mm256_storeu_ps(out + i * kLanes, sum * _mm256_loadu_ps(scales + i % 2 * kLanes));
  }
}

[[gnu::target("avx2,fma"), gnu::noinline]] void multiply_slab(const Tiling& tiling,
                                                              const Filters& filters,
                                                              std::ptrdiff_t slab,
                                                              Scratch& scratch) {
  const std::ptrdiff_t inputs = filters.inputs;
  const std::int16_t* tiles = scratch.tiles.data();
  float* out = scratch.sums.data();
  for (int product = 0; product < tiling.products(); ++product) {
    const std::ptrdiff_t block = slab * tiling.products() + product;
    const std::int16_t* weights = filters.values.data() + block * inputs * kSlab;
    const float* scales = filters.scales.data() + block * kSlab;
    for (int left = tiling.tiles(); left > 0;) {
      const int rows = left >= kRows ? kRows : (left == 4 ? 4 : 1);
      if (rows == kRows) multiply<kRows>(tiles, weights, inputs, scales, out);
      if (rows == 4) multiply<4>(tiles, weights, inputs, scales, out);
      if (rows == 1) multiply<1>(tiles, weights, inputs, scales, out);
      left -= rows;
      tiles += rows * inputs;
      out += std::ptrdiff_t{rows} * kSlab;
    }
  }
}

// Aᵀ M A for one slab, then the bias, the residual and the ReLU. Returns the largest output.
template <int Tile>
[[gnu::target("avx2,fma")]] float transform_outputs(const Tiling& tiling, const float* sums,
                                                    float scale, const float* bias, int first,
                                                    bool residual, Activations& out) {
  static constexpr auto kMatrices = winograd<Tile>();
  constexpr int kSide = Tile + 2;
  const std::ptrdiff_t next_product = std::ptrdiff_t{tiling.tiles()} * kSlab;
  const std::ptrdiff_t right = out.channels;
  const std::ptrdiff_t down = out.width * right;
  const int size = tiling.size;
  __m256 largest = _mm256_setzero_ps();
  for (int job = 0; job < 2 * tiling.tiles(); ++job, sums += kLanes) {
    const int top = job / 2 / tiling.across * Tile;
    const int left = job / 2 % tiling.across * Tile;
    const int channel = first + job % 2 * kLanes;
    __m256 half[Tile][kSide];
#pragma GCC unroll 6
    for (int j = 0; j < kSide; ++j) {
      __m256 line[kSide];
#pragma GCC unroll 6
      for (int i = 0; i < kSide; ++i)
        line[i] = _mm256_loadu_ps(sums + (i * kSide + j) * next_product);
#pragma GCC unroll 4
      for (int row = 0; row < Tile; ++row) half[row][j] = combine(kMatrices.output[row], line);
    }
    const __m256 offset = _mm256_loadu_ps(bias + channel);
    float* corner = out.at(top, left) + channel;
#pragma GCC unroll 4
    for (int row = 0; row < Tile; ++row) {
#pragma GCC unroll 4
      for (int column = 0; column < Tile; ++column) {
        if (top + row >= size || left + column >= size) continue;
        float* target = corner + row * down + column * right;
        __m256 value = _mm256_fmadd_ps(combine(kMatrices.output[column], half[row]),
                                       _mm256_set1_ps(scale), offset);
        if (residual) value += _mm256_loadu_ps(target);
        value = _mm256_max_ps(value, _mm256_setzero_ps());
        largest = _mm256_max_ps(largest, value);
        _mm256_storeu_ps(target, value);
      }
    }
  }
  std::array<float, kLanes> lanes{};
  _mm256_storeu_ps(lanes.data(), largest);
  return std::ranges::max(lanes);
}

template <int Tile>
void convolve_tiled(const Tiling& tiling, const Filters& filters, const float* bias,
                    const Activations& in, Activations& out, bool residual, Scratch& scratch) {
  transform_inputs<Tile>(tiling, in, scratch.tiles.data());
  out.largest = 1e-10F;
  for (int slab = 0; slab < filters.outputs / kSlab; ++slab) {
    multiply_slab(tiling, filters, slab, scratch);
    out.largest =
        std::max(out.largest, transform_outputs<Tile>(tiling, scratch.sums.data(), in.largest, bias,
                                                      slab * kSlab, residual, out));
  }
}

}  // namespace

bool processor_has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

void convolve(const Tiling& tiling, const Filters& filters, std::span<const float> bias,
              const Activations& in, Activations& out, bool residual, Scratch& scratch) {
  const auto tiled = tiling.tile == 3 ? convolve_tiled<3> : convolve_tiled<4>;
  tiled(tiling, filters, bias.data(), in, out, residual, scratch);
}

}  // namespace alphago

#else

namespace alphago {

bool processor_has_avx2() { return false; }

void convolve(const Tiling&, const Filters&, std::span<const float>, const Activations&,
              Activations&, bool, Scratch&) {
  throw std::logic_error("the int16 convolution needs AVX2");
}

}  // namespace alphago

#endif
