#include "rollouts/rollout_policy.hpp"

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
      shapes_(count_of(kShape, policy.keys()) * kSymmetries * 2),
      save_atari_(std::exp(policy.weight(make_key(kSaveAtari)))),
      response_rows_(count_of(kResponse, policy.keys()) * kSymmetries) {
  compile_shapes();
  compile_responses();
}

void RolloutPolicy::compile_shapes() {
  float largest = 0;
  for (const Key key : policy_.keys()) {
    if (family_of(key) == kShape) largest = std::max(largest, policy_.weight(key));
  }
  const auto odds_of = [&](float weight) {
    const float scaled = std::exp(weight - largest) * kLargestOdds;
    return static_cast<std::uint32_t>(std::clamp(scaled, 1.0F, kLargestOdds));
  };
  unknown_shape_ = odds_of(0);
  for (const Key key : policy_.keys()) {
    if (family_of(key) != kShape || !is_sensible_shape(payload_of(key))) continue;
    const std::uint32_t odds = odds_of(policy_.weight(key));
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
      for (const Colour colour : {kBlack, kWhite}) {
        const Key shape = seen_by(colour, payload_of(turned(key, symmetry)));
        shapes_.at(make_key(kShape, shape), unknown_odds(shape))[colour] = odds;
      }
    }
  }
}

void RolloutPolicy::compile_responses() {
  Factors neighbours{};
  for (int place = 0; place < kDiamondCells; ++place) {
    const bool touches = place < kShapeCells;
    neighbours[place] = touches ? std::exp(policy_.weight(make_key(kNeighbour, place))) : 1;
  }
  responses_.push_back(neighbours);

  const float any_response = policy_.weight(make_key(kAnyResponse));
  for (const Key key : policy_.keys()) {
    if (family_of(key) != kResponse) continue;
    const float factor = std::exp(any_response + policy_.weight(key));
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

RolloutPolicy::Odds RolloutPolicy::odds(Key shape) const {
  const Odds* known = shapes_.find(make_key(kShape, shape));
  return known != nullptr ? *known : unknown_odds(shape);
}

RolloutPolicy::Odds RolloutPolicy::unknown_odds(Key shape) const {
  return {is_sensible_shape(shape) ? unknown_shape_ : 0,
          is_sensible_shape(seen_by(kWhite, shape)) ? unknown_shape_ : 0};
}

float RolloutPolicy::nakade(Key key) const { return std::exp(policy_.weight(key)); }

}  // namespace alphago
