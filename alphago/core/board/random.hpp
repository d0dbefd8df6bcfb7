// SplitMix64. Unlike <random>'s distributions, it draws the same numbers on every platform.
#pragma once

#include <cstdint>

namespace alphago {

constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(scramble(seed)) {}

  constexpr std::uint64_t next() { return scramble(state_ += kGoldenRatio); }
  // Uniform in [0, bound).
  std::uint32_t below(std::uint32_t bound) { return ((next() >> 32) * bound) >> 32; }
  // Uniform in [0, 1).
  float uniform() { return static_cast<float>(next() >> 40) * 0x1p-24F; }

 private:
  std::uint64_t state_;
};

}  // namespace alphago
