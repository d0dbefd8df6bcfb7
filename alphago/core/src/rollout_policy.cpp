#include "rollout_policy.hpp"

#include <cmath>

namespace alphago {
namespace {

constexpr float kLargestOdds = 1 << 23;  // The odds of a whole board must fit 32 bits.

std::size_t count_of(Family family, std::span<const Key> keys) {
  return std::ranges::count(keys, family, family_of);
}

}  // namespace

RolloutPolicy::RolloutPolicy(const PatternPolicy& policy)
    : policy_(policy),
      save_atari_(std::exp(policy.weight(make_key(kSaveAtari)))),
      response_rows_(count_of(kResponse, policy.keys()) * kSymmetries) {
  Factors neighbours{};
  for (int place = 0; place < kDiamondCells; ++place) {
    const bool touches = place < kShapeCells;
    neighbours[place] = touches ? std::exp(policy.weight(make_key(kNeighbour, place))) : 1;
  }
  responses_.push_back(neighbours);

  const float any_response = policy.weight(make_key(kAnyResponse));
  for (const Key key : policy.keys()) {
    if (family_of(key) == kShape) largest_shape_ = std::max(largest_shape_, policy.weight(key));
    if (family_of(key) != kResponse) continue;
    const float factor = std::exp(any_response + policy.weight(key));
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
      const Key image = payload_of(turned(key, symmetry));
      const Key place = image >> kPlaceShift;
      const auto next_row = static_cast<int>(responses_.size());
      const int row =
          response_rows_.at(make_key(kResponse, image ^ place << kPlaceShift), next_row);
      if (row == next_row) responses_.push_back(neighbours);
      responses_[row][place] = neighbours[place] * factor;
    }
  }
}

std::uint32_t RolloutPolicy::odds(Key shape) const {
  if (!is_sensible_shape(shape)) return 0;
  const float relative = std::exp(policy_.weight(make_key(kShape, shape)) - largest_shape_);
  return static_cast<std::uint32_t>(std::clamp(relative * kLargestOdds, 1.0F, kLargestOdds));
}

float RolloutPolicy::nakade(Key key) const { return std::exp(policy_.weight(key)); }

}  // namespace alphago
