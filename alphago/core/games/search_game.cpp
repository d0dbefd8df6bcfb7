#include "games/search_game.hpp"

#include <numeric>
#include <stdexcept>

namespace alphago {

constexpr std::size_t kDecidedAfter = 4;  // Searches in a row that agree on the loser.

SearchGame::SearchGame(Position start, std::shared_ptr<const Tree> model,
                       const SearchRecipe& recipe, std::uint64_t seed)
    : SelfPlayGame(std::move(start), seed),
      model_(std::move(model)),
      recipe_(recipe),
      plays_on_(random().uniform() < recipe.play_on) {
  if (!model_->settings().network_priors || recipe.full.visits < 1 || recipe.brief.visits < 1) {
    throw std::invalid_argument("a search game needs visits, and a network's priors");
  }
}

int SearchGame::advance() {
  if (position().is_over()) return kNoNetwork;
  if (!tree_) {
    tree_ = model_->another_at(position(), random().next());
    plan();
  }
  if (tree_->remaining() > 0) return 0;
  if (!is_full_ && recipe_.brief.visits == 1 && tree_->best_move() == kPass) is_settled_ = true;
  const Point move = is_finishing() ? stone_from(tree_->priors(), false) : searched_move();
  play(move);
  if (position().is_over()) {
    tree_.reset();
    return kNoNetwork;
  }
  tree_->advance(move);
  plan();
  return 0;
}

bool SearchGame::ask(Batch& batch) {
  const int before = batch.waiting();
  batch.gather(tree_, 1, std::numeric_limits<int>::max());
  return batch.waiting() > before;
}

void SearchGame::plan() {
  is_full_ = random().uniform() < recipe_.full_share || ply() < recipe_.focus;
  const Plan& search = is_full_ ? recipe_.full : recipe_.brief;
  tree_->plan(is_finishing() ? Plan{.visits = 1} : search);
}

// Gumbel's own choice keeps its noise, which plays weakly unless Q far outweighs the prior. So
// after the opening, the move is the favourite of the search's policy among those that were tried.
Point SearchGame::searched_move() {
  const std::vector<float> target = tree_->policy_target();
  const RootReport root = tree_->report(0);
  const auto best = std::ranges::max_element(root.moves, {}, [&](const MoveReport& tried) {
    return tried.move == kPassIndex ? target.back() : target[tried.move];
  });
  const bool any_was_tried = best != root.moves.end();
  root_values_.push_back(static_cast<float>(sign(position().to_play())) *
                         (any_was_tried ? best->q : root.q));
  if (loser_ == 0) loser_ = loser();
  if (is_full_) {
    plies_.push_back(ply());
    targets_.insert(targets_.end(), target.begin(), target.end());
  }
  if (position().moves() < recipe_.opening_moves)
    return stone_from(is_full_ ? target : tree_->priors(), true);
  return any_was_tried ? point_of(best->move, position().size()) : tree_->best_move();
}

// A pass only if the policy has no stone.
Point SearchGame::stone_from(std::span<const float> policy, bool is_drawn) {
  const auto stones = policy.first(policy.size() - 1);
  const float total = std::accumulate(stones.begin(), stones.end(), 0.0F);
  if (!(total > 0)) return kPass;
  const auto likeliest = static_cast<int>(std::ranges::max_element(stones) - stones.begin());
  return point_of(is_drawn ? draw_by_odds(stones, total, random()) : likeliest, position().size());
}

int SearchGame::loser() const {
  if (root_values_.size() < kDecidedAfter) return 0;
  const auto [least, most] = std::ranges::minmax(std::span(root_values_).last(kDecidedAfter));
  return (most < recipe_.resign ? 1 : 0) - (least > -recipe_.resign ? 1 : 0);
}

}  // namespace alphago
