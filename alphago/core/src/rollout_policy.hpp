// The rollout policy p_π, compiled into the tables that a rollout reads.
//
// A move's odds are an integer for its 3×3 shape, times factors for what it has to do with the last
// move. Integers let a rollout keep running sums that never drift.
#pragma once

#include "pattern_policy.hpp"

namespace alphago {

class RolloutPolicy {
 public:
  using Factors = std::array<float, kDiamondCells>;

  // A policy with no weights is uniform over the sensible moves.
  explicit RolloutPolicy(const PatternPolicy& policy);

  // 0 if the move is not sensible. The shape is drawn with Black to move.
  std::uint32_t odds(Key shape) const;
  // For each place around the last move: its response and neighbour factors together.
  const Factors& responses(Key context) const {
    const int* row = response_rows_.find(make_key(kResponse, context));
    return responses_[row == nullptr ? 0 : *row];
  }
  float save_atari() const { return save_atari_; }
  float nakade(Key key) const;

 private:
  PatternPolicy policy_;
  float largest_shape_ = 0;
  float save_atari_;
  FlatMap<int> response_rows_;
  std::vector<Factors> responses_;
};

}  // namespace alphago
