#include "games/policy_game.hpp"

#include <cmath>
#include <stdexcept>

namespace alphago {

PolicyGame::PolicyGame(Position start, std::vector<std::int8_t> turns, std::uint64_t seed,
                       bool is_greedy)
    : SelfPlayGame(std::move(start), seed), turns_(std::move(turns)), is_greedy_(is_greedy) {
  if (std::ssize(turns_) < Position::longest_game(position().size())) {
    throw std::invalid_argument("every ply of the longest game needs a turn");
  }
}

int PolicyGame::advance() {
  while (!position().is_over() && turns_[ply()] < 0) {
    const Points moves = position().sensible_moves();
    symmetries_.push_back(0);
    values_.push_back(NAN);
    leads_.push_back(NAN);
    chances_.push_back(1 / static_cast<float>(std::max(moves.size(), 1)));
    play(moves.empty() ? kPass : moves[static_cast<int>(random().below(moves.size()))]);
  }
  return position().is_over() ? kNoNetwork : turns_[ply()];
}

bool PolicyGame::ask(Batch& batch) {
  symmetry_ = static_cast<int>(random().below(kSymmetries));
  batch.add(position(), symmetry_);
  return true;
}

void PolicyGame::answer(const Row& row) {
  symmetries_.push_back(static_cast<std::uint8_t>(symmetry_));
  values_.push_back(row.value);
  leads_.push_back(row.lead);
  const Points moves = sensible_moves(row.planes, position().size(), symmetry_);
  std::array<float, kMaxArea> all{};
  const std::span odds = std::span(all).first(moves.size());
  for (int i = 0; i < moves.size(); ++i) {
    odds[i] = row.logits[slot_of(moves[i], position().size(), symmetry_)];
  }
  if (moves.empty()) {
    chances_.push_back(1);
    return play(kPass);
  }
  const float largest = std::ranges::max(odds);
  float total = 0;
  for (float& each : odds) total += each = std::exp(each - largest);
  const int drawn = is_greedy_ ? static_cast<int>(std::ranges::max_element(odds) - odds.begin())
                               : draw_by_odds(odds, total, random());
  chances_.push_back(odds[drawn] / total);
  play(moves[drawn]);
}

}  // namespace alphago
