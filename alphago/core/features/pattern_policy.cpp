#include "features/pattern_policy.hpp"

#include <cmath>
#include <stdexcept>

namespace alphago {

constexpr float kLargestWeight = 20;  // Keeps every product of exponentials finite.

PatternPolicy::PatternPolicy(std::span<const Key> keys, std::span<const float> weights)
    : keys_(keys.begin(), keys.end()), indices_(keys.size() * kSymmetries) {
  if (keys.size() != weights.size()) throw std::invalid_argument("each key needs one weight");
  for (int i = 0; i < size(); ++i) {
    if (family_of(keys[i]) >= kFamilies || !std::isfinite(weights[i])) {
      throw std::invalid_argument("a pattern or its weight is malformed");
    }
    weights_.push_back(std::clamp(weights[i], -kLargestWeight, kLargestWeight));
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
      indices_.at(turned(keys[i], symmetry)) = i;
    }
  }
  weights_.push_back(0);
}

std::array<int, kFamilies> PatternPolicy::indices(
    const std::array<Key, kFamilies>& features) const {
  std::array<int, kFamilies> found{};
  for (int family = 0; family < kFamilies; ++family) found[family] = index(features[family]);
  if (found[kResponse] == size()) found[kAnyResponse] = size();
  return found;
}

float PatternPolicy::logit(const std::array<Key, kFamilies>& features) const {
  float sum = 0;
  for (const int i : indices(features)) sum += weights_[i];
  return sum;
}

}  // namespace alphago
