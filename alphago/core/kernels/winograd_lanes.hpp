// Winograd's transforms on a vector of channels.
#pragma once

#include <array>

namespace alphago {
namespace {

// Σ row[k] · values[k]. Once unrolled, the zeros and ones of a constant row cost nothing.
template <std::size_t Length>
[[ON_LANES, gnu::always_inline]] inline Lanes combine(const std::array<float, Length>& row,
                                                      const Lanes* values) {
  Lanes sum{};
  bool is_first = true;
#pragma GCC unroll 6
  for (int k = Length - 1; k >= 0; --k) {
    if (row[k] == 0) continue;
    const Lanes value = values[k];
    if (is_first) {
      sum = row[k] == 1 ? value : value * row[k];
    } else if (row[k] == 1 || row[k] == -1) {
      sum = row[k] == 1 ? sum + value : sum - value;
    } else {
      sum = multiply_add(value, broadcast(row[k]), sum);
    }
    is_first = false;
  }
  return sum;
}

}  // namespace
}  // namespace alphago
