// A game in which each move is drawn from a policy. A side passes only when it has no sensible
// move, so the game ends with only the living stones on the board.
#pragma once

#include "games/in_step.hpp"

namespace alphago {

class PolicyGame : public SelfPlayGame {
 public:
  // `turns` names the network for each ply. With kNoNetwork the move is uniformly random.
  PolicyGame(Position start, std::vector<std::int8_t> turns, std::uint64_t seed);

  int advance() override;
  bool ask(Batch& batch) override;
  void answer(std::span<const PlaneBits> planes, std::span<const float> logits) override;

  // The probability that each move had.
  const std::vector<float>& chances() const { return chances_; }

 private:
  std::vector<std::int8_t> turns_;
  std::vector<float> chances_;
  int symmetry_ = 0;
};

}  // namespace alphago
