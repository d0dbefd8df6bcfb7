// The rollout policy p_π, compiled into the tables that a rollout reads.
//
// A move's odds are an integer for its 3×3 shape, times factors for what it has to do with the last
// move. Integers let a rollout keep running sums that never drift.
#pragma once

#include "features/pattern_policy.hpp"

namespace alphago {

class RolloutPolicy {
 public:
  using Odds = std::array<std::uint32_t, 2>;  // By colour.
  using Factors = std::array<float, kDiamondCells>;

  // A policy with no weights is uniform over the sensible moves.
  explicit RolloutPolicy(const PatternPolicy& policy);

  // For each colour, and 0 where its move is not sensible.
  Odds odds(Key shape) const;
  // The tables are too large for the processor's cache, so a rollout asks ahead for what it needs.
  void prefetch_odds(Key shape) const { shapes_.prefetch(make_key(kShape, shape)); }
  void prefetch_responses(Key context) const {
    response_rows_.prefetch(make_key(kResponse, context));
  }
  // For each place around the last move: its response and neighbour factors together.
  const Factors& responses(Key context) const {
    const int* row = response_rows_.find(make_key(kResponse, context));
    return responses_[row == nullptr ? 0 : *row];
  }
  float save_atari() const { return save_atari_; }
  float nakade(Key key) const;

 private:
  void compile_shapes();
  void compile_responses();
  Odds unknown_odds(Key shape) const;

  PatternPolicy policy_;
  FlatMap<Odds> shapes_;
  std::uint32_t unknown_shape_ = 0;
  float save_atari_;
  FlatMap<int> response_rows_;
  std::vector<Factors> responses_;
};

}  // namespace alphago
