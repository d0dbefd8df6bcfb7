// A game of a network's search against itself, with what there is to learn from it.
#pragma once

#include "games/in_step.hpp"

namespace alphago {

// `ZeroConfig`, in Python, says what each means.
struct SearchRecipe {
  Plan full;
  Plan brief;
  float full_share;
  int opening_moves;
  float resign;
  float play_on;
  int focus;  // So many moves from the start all get a full search.
};

class SearchGame : public SelfPlayGame {
 public:
  // It searches with a tree like `model`, whose own position plays no part.
  SearchGame(Position start, std::shared_ptr<const Tree> model, const SearchRecipe& recipe,
             std::uint64_t seed);

  int advance() override;
  bool ask(Batch& batch) override;

  // The plies that had a full search, and its policy for each: [plies][points + 1].
  const std::vector<int>& plies() const { return plies_; }
  const std::vector<float>& targets() const { return targets_; }
  // Black's Q at each ply that was searched.
  const std::vector<float>& root_values() const { return root_values_; }
  // The colour that would have resigned but played on, or 0.
  int would_resign() const { return plays_on_ ? loser_ : 0; }

 private:
  // A decided or settled game goes on at one evaluation a move, until every point has its owner.
  bool is_finishing() const { return is_settled_ || (loser_ != 0 && !plays_on_); }
  void plan();
  Point searched_move();
  Point stone_from(std::span<const float> policy, bool is_drawn);
  int loser() const;

  std::shared_ptr<const Tree> model_;
  SearchRecipe recipe_;
  bool plays_on_;
  std::shared_ptr<Tree> tree_;  // Only while the game is under way.
  bool is_full_ = false;
  // The bare policy would have passed. It cannot see that the count takes dead stones as alive.
  bool is_settled_ = false;
  int loser_ = 0;
  std::vector<int> plies_;
  std::vector<float> targets_;
  std::vector<float> root_values_;
};

}  // namespace alphago
