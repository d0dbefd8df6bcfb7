// A layer's two passes. The work goes by strips, which are rows of tiles, a cacheful at a time.
#pragma once

#include <algorithm>
#include <utility>

#include "kernels/layer.hpp"
#include "kernels/product_lanes.hpp"
#include "kernels/winograd_lanes.hpp"

namespace alphago {
namespace {

using Index = std::ptrdiff_t;

constexpr int kTilesAtOnce = 30;

template <int Tile>
struct Matrices {
  static constexpr int kSide = Tile + 2;
  static constexpr auto kInput = winograd<Tile>().input;    // Bᵀ
  static constexpr auto kOutput = winograd<Tile>().output;  // Aᵀ
  static constexpr auto kOutputTransposed = [] {
    std::array<std::array<float, Tile>, kSide> matrix{};
    for (int i = 0; i < kSide * Tile; ++i) matrix[i / Tile][i % Tile] = kOutput[i % Tile][i / Tile];
    return matrix;
  }();
};

// Line i of `out` = Σ matrix[i][k] · in(k), for lines of `length` floats.
template <std::size_t Rows, std::size_t Columns, typename Lines>
[[ON_LANES, gnu::always_inline]] inline void mix(
    const std::array<std::array<float, Columns>, Rows>& matrix, Lines in, float* out,
    Index next_out, Index length) {
  constexpr int kRows = Rows, kColumns = Columns;
  for (Index x = 0; x < length; x += kLanes) {
    Lanes values[kColumns];
#pragma GCC unroll 6
    for (int k = 0; k < kColumns; ++k) values[k] = load(in(k) + x);
#pragma GCC unroll 6
    for (Index i = 0; i < kRows; ++i) {
      store(out + i * next_out + x, combine(matrix[i], values));
    }
  }
}

// Some strips in the Winograd domain: [tile][product][channel].
template <int Tile>
class Strips {
 public:
  static constexpr int kSide = Tile + 2;

  Strips(const Tiling& tiling, int depth)
      : tiling_(tiling),
        channels_(depth),
        next_tile_(tiling.products() * channels_ + kSlab),  // Skewed, to spread over the cache.
        next_line_(tiling.padded() * channels_ + kSlab),
        values_(next_tile_ * kTilesAtOnce),
        lines_(next_line_ * kSide),
        gathered_(next_line_ * Tile),
        off_board_(tiling.size * channels_) {}

  Strided<float> product(int index) { return {&values_[index * channels_], next_tile_}; }

  // Bᵀ d B for each tile d of a strip with a `Margin` of one point, or A d Aᵀ with none.
  template <int Margin>
  [[ON_LANES]] void spread(const float* boards, int strip, int slot) {
    static constexpr auto kMatrix =
        std::get<Margin>(std::pair(Matrices<Tile>::kOutputTransposed, Matrices<Tile>::kInput));
    const Index channels = channels_, width = tiling_.size * channels;
    std::array<const float*, kSide> rows{};
    for (int k = 0; k < kSide; ++k) {
      const int row = strip % tiling_.across * Tile + k - Margin;
      const bool is_on_board = row >= 0 && row < tiling_.size;
      rows[k] = is_on_board ? boards + first_point(strip, row) * channels : off_board_.data();
    }
    mix(kMatrix, [rows](int k) { return rows[k]; }, &lines_[Margin * channels], next_line_, width);
    for (int tile = 0; tile < tiling_.across; ++tile) {
      float* out = &values_[(slot * tiling_.across + tile) * next_tile_];
      for (int i = 0; i < kSide; ++i) {
        const float* line = &lines_[i * next_line_ + tile * Tile * channels];
        mix(
            kMatrix, [=](int k) { return line + k * channels; }, out + i * kSide * channels,
            channels, channels);
      }
    }
  }

  // Aᵀ M A for each tile of a strip. Calls `take` with each row's first point and its values.
  template <typename Take>
  [[ON_LANES]] void gather(int strip, int slot, Take take) {
    const Index channels = channels_, width = kSide * channels;
    for (int tile = 0; tile < tiling_.across; ++tile) {
      float* sums = &values_[(slot * tiling_.across + tile) * next_tile_];
      mix(Matrices<Tile>::kOutput, [=](int k) { return sums + k * width; }, sums, width, width);
      for (int i = 0; i < Tile; ++i) {
        const float* line = sums + i * width;
        mix(
            Matrices<Tile>::kOutput, [=](int k) { return line + k * channels; },
            &gathered_[i * next_line_ + tile * Tile * channels], channels, channels);
      }
    }
    const int top = strip % tiling_.across * Tile;
    for (int i = 0; i < std::min(Tile, tiling_.size - top); ++i) {
      take(first_point(strip, top + i), &gathered_[i * next_line_]);
    }
  }

 private:
  Index first_point(Index strip, int row) const {
    return (strip / tiling_.across * tiling_.size + row) * tiling_.size;
  }

  Tiling tiling_;
  Index channels_;
  Index next_tile_;
  Index next_line_;
  AlignedVector<float> values_;
  AlignedVector<float> lines_;  // Half spread, with zeros beside the board.
  AlignedVector<float> gathered_;
  AlignedVector<float> off_board_;
};

// Calls `work` with the first strip of each cacheful, and their number.
template <typename Work>
void for_cachefuls(const LayerShape& shape, Work work) {
  const int strips = shape.positions * shape.tiling.across;
  const int at_once = kTilesAtOnce / shape.tiling.across;
  for (int first = 0; first < strips; first += at_once) {
    work(first, std::min(at_once, strips - first));
  }
}

[[ON_LANES]] void activate(const LayerShape& shape, const ForwardPass& pass, Index point,
                           const float* sums) {
  const Index channels = shape.outputs, size = shape.tiling.size;
  const float* bias = pass.bias + point / (size * size) * channels;
  const float* shortcut = pass.shortcut;
  float* out = pass.out;
  for (Index at = point * channels; at < (point + size) * channels;) {
    for (Index i = 0; i < channels; i += kLanes, at += kLanes, sums += kLanes) {
      Lanes sum = load(sums) + load(bias + i);
      if (shortcut) sum += load(shortcut + at);
      store(out + at, larger(Lanes{}, sum));  // A NaN stays one.
    }
  }
}

// Hands the gradient of a row of the input back through the ReLU that made it.
[[ON_LANES]] void deactivate(const LayerShape& shape, BackwardPass pass, Index point,
                             const float* sums) {
  const Index channels = shape.inputs, size = shape.tiling.size;
  const Index position = point / (size * size) * channels;
  for (Index i = 0; i < channels; i += kLanes) {
    const Lanes offset = load(pass.offset + position + i);
    Lanes total = point % (size * size) == 0 ? Lanes{} : load(pass.bias_gradient + position + i);
    for (Index x = i; x < size * channels; x += channels) {
      const Index at = point * channels + x;
      Lanes gradient = load(sums + x) + offset;
      if (pass.accumulates) gradient += load(pass.in_gradient + at);
      gradient = load(pass.in + at) <= 0 ? Lanes{} : gradient;
      store(pass.in_gradient + at, gradient);
      total += gradient;
    }
    store(pass.bias_gradient + position + i, total);
  }
}

// Asks for the rows of the next strips, which would otherwise come from memory one by one.
class Prefetcher {
 public:
  Prefetcher(const LayerShape& shape, int strip, int strips) {
    const Tiling& tiling = shape.tiling;
    const auto point = [&](Index at) {
      at = std::min<Index>(at, shape.positions * tiling.across);
      return (at / tiling.across * tiling.size + at % tiling.across * tiling.tile) * tiling.size;
    };
    first_ = point(strip + strips);
    each_ = (point(strip + 2 * strips) - first_) / tiling.products();
  }

  // One product's share of them.
  void fetch(const float* boards, Index channels, Index product) const {
    if (boards == nullptr) return;
    const float* start = boards + (first_ + product * each_) * channels;
    for (Index i = 0; i < each_ * channels; i += kSlab) __builtin_prefetch(start + i, 0, 2);
  }

 private:
  Index first_;
  Index each_;
};

template <int Tile>
void run_tiled(const LayerShape& shape, const ForwardPass& pass) {
  Strips<Tile> in(shape.tiling, shape.inputs), sums(shape.tiling, shape.outputs);
  const Index bank = Index{shape.inputs} * shape.outputs;
  for_cachefuls(shape, [&](int first, int strips) {
    for (int i = 0; i < strips; ++i) {
      in.template spread<1>(pass.in, first + i, i);
    }
    const Prefetcher next(shape, first, strips);
    for (int p = 0; p < shape.tiling.products(); ++p) {
      next.fetch(pass.in, shape.inputs, p);
      multiply<false>({strips * shape.tiling.across, shape.inputs, shape.outputs}, in.product(p),
                      {pass.filters + p * bank, shape.outputs}, sums.product(p));
    }
    for (int i = 0; i < strips; ++i) {
      sums.gather(first + i, i,
                  [&](Index point, const float* row) { activate(shape, pass, point, row); });
    }
  });
}

template <int Tile>
void run_tiled(const LayerShape& shape, const BackwardPass& pass) {
  const Tiling& tiling = shape.tiling;
  Strips<Tile> gradients(tiling, shape.outputs), in(tiling, shape.inputs);
  const Index bank = Index{shape.inputs} * shape.outputs;
  Products products(std::max({shape.inputs, shape.outputs, kTilesAtOnce}), pass.in_bf16);
  std::fill_n(pass.turned_gradient, bank * tiling.products(), 0.0F);
  for_cachefuls(shape, [&](int first, int strips) {
    for (int strip = first; strip < first + strips; ++strip) {
      gradients.template spread<1>(pass.out_gradient, strip, strip - first);
      in.template spread<0>(pass.in, strip, strip - first);
    }
    const int tiles = strips * tiling.across;
    const Prefetcher next(shape, first, strips);
    for (int p = 0; p < tiling.products(); ++p) {
      next.fetch(pass.in, shape.inputs, p);
      next.fetch(pass.out_gradient, shape.outputs, p);
      products.multiply<true>({shape.outputs, tiles, shape.inputs}, gradients.product(p),
                              in.product(p), {pass.turned_gradient + p * bank, shape.inputs});
      if (pass.in_gradient) {  // Over the input's tiles, which are done with and in the cache.
        products.multiply<false>({tiles, shape.outputs, shape.inputs}, gradients.product(p),
                                 {pass.turned_filters + p * bank, shape.inputs}, in.product(p));
      }
    }
    for (int i = 0; pass.in_gradient && i < strips; ++i) {
      in.gather(first + i, i,
                [&](Index point, const float* row) { deactivate(shape, pass, point, row); });
    }
  });
}

template <typename Pass>
void run_layer(const LayerShape& shape, const Pass& pass) {
  shape.tiling.tile == 3 ? run_tiled<3>(shape, pass) : run_tiled<4>(shape, pass);
}

}  // namespace
}  // namespace alphago
