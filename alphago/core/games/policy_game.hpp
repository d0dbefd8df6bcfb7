// A game in which each move is drawn from a policy. A side passes only when it has no sensible
// move, so the game ends with only the living stones on the board.
#pragma once

#include "games/in_step.hpp"

namespace alphago {

class PolicyGame : public SelfPlayGame {
 public:
  // `turns` names the network for each ply. With kNoNetwork the move is uniformly random.
  // `is_greedy` takes each policy's likeliest move.
  PolicyGame(Position start, std::vector<std::int8_t> turns, std::uint64_t seed, bool is_greedy);

  int advance() override;
  bool ask(Batch& batch) override;
  void answer(const Row& row) override;

  // The probability that each move had.
  const std::vector<float>& chances() const { return chances_; }
  // The symmetry under which its network saw the board.
  const std::vector<std::uint8_t>& symmetries() const { return symmetries_; }
  // Before each move, what its network thought of the mover's position. NaN for a random move.
  const std::vector<float>& values() const { return values_; }
  const std::vector<float>& leads() const { return leads_; }

 private:
  std::vector<std::int8_t> turns_;
  std::vector<float> chances_;
  std::vector<std::uint8_t> symmetries_;
  std::vector<float> values_;
  std::vector<float> leads_;
  bool is_greedy_;
  int symmetry_ = 0;
};

}  // namespace alphago
