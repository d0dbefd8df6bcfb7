#include "search/batch.hpp"

#include <cmath>
#include <stdexcept>

namespace alphago {

int Batch::gather(const std::shared_ptr<Tree>& tree, int leaves, int visits) {
  take_size(tree->position().size());
  const int before = waiting();
  int made = 0;
  for (; made < visits && waiting() - before < leaves && tree->descend(descent_); ++made) {
    simulate(tree);
  }
  return made;
}

std::span<const PlaneBits> Batch::add(const Position& position, int symmetry) {
  take_size(position.size());
  planes_.resize(planes_.size() + position.board().area());
  const auto planes = std::span(planes_).last(position.board().area());
  encode(position, symmetry, planes);
  komi_.push_back(own_komi(position));
  return planes;
}

void Batch::take_size(int size) {
  if (!(waiting_.empty() && komi_.empty()) && size_ != size) {
    throw std::invalid_argument("the leaves of one batch must have one board size");
  }
  size_ = size;
}

void Batch::simulate(const std::shared_ptr<Tree>& tree) {
  const SearchSettings& settings = tree->settings();
  walk_to_leaf(*tree);
  // By territory dead stones stay on the board, so two passes are judged as any other position.
  const bool is_judged =
      position_.by_territory() && position_.moves() < Position::longest_game(size_);
  if (position_.is_over() && !is_judged && descent_.path.size() > 1) {
    const float result = outcome(position_.score());
    if (settings.uses_values()) tree->back_up_value(descent_, result, position_.score());
    if (settings.uses_rollouts())
      tree->back_up_rollout(descent_, result, position_.score(), nullptr);
    tree->release(descent_);
    return;
  }
  Random random(descent_.seed);
  const auto symmetry = static_cast<int>(random.below(kSymmetries));
  const bool asks_network = descent_.wants_value || (descent_.claimed && settings.network_priors);
  const bool asks_rollout = settings.uses_rollouts() && remote_rollouts_;
  const int row = asks_network ? static_cast<int>(komi_.size()) : -1;
  if (asks_network) {
    const auto planes = add(position_, symmetry);
    if (descent_.claimed)
      tree->expand(descent_, position_, sensible_moves(planes, size_, symmetry));
  } else if (descent_.claimed) {
    tree->expand(descent_, position_, position_.sensible_moves());
  }
  if (asks_rollout) {
    keep_line();
  } else if (settings.uses_rollouts()) {
    play_rollout(*tree, random);
  }
  if (asks_network || asks_rollout) {
    waiting_.push_back({tree, descent_, position_.to_play(), symmetry, row, asks_rollout});
  } else {
    tree->release(descent_);
  }
}

void Batch::walk_to_leaf(Tree& tree) {
  position_ = tree.position();
  for (int depth = 1; depth < std::ssize(descent_.path); ++depth) {
    const Point move = descent_.path[depth]->move;
    if (depth == descent_.favourite && move != kPass && position_.last_move() > kPass) {
      tree.replies().remember(position_.board(), position_.last_move(), move, position_.to_play());
    }
    position_.play(move);
  }
}

void Batch::play_rollout(Tree& tree, Random& random) {
  if (!rollout_ || rollout_->policy() != tree.rollout_policy().get()) {
    rollout_.emplace(tree.rollout_policy());
  }
  const float copying = tree.settings().replies;
  rollout_->start(position_);
  const int on_board = rollout_->finish(random, copying > 0 ? &tree.replies() : nullptr, copying);
  const float lead = static_cast<float>(on_board) - position_.area_komi();
  tree.back_up_rollout(descent_, outcome(lead), lead, &rollout_->first_plays());
}

void Batch::keep_line() {
  std::vector<Action>& line = lines_.emplace_back();
  Colour colour = descent_.root_to_play;
  for (const Node* node : std::span(descent_.path).subspan(1)) {
    line.push_back(action_of(node->move, colour, size_));
    colour = opponent(colour);
  }
}

void Batch::check(const Answer& answer) const {
  const auto& [logits, values, leads, rollouts, rollout_leads] = answer;
  const std::size_t width = static_cast<std::size_t>(size_) * size_ + 1;
  if (values.size() != komi_.size() || logits.size() != values.size() * width ||
      leads.size() != values.size() || rollouts.size() != lines_.size() ||
      rollout_leads.size() != lines_.size()) {
    throw std::invalid_argument("the answer does not fit the batch");
  }
  for (const auto& numbers : {logits, values, rollouts}) {
    int faults = 0;  // Counting them all is quicker than stopping at the first.
    for (const float number : numbers) faults += std::isfinite(number) ? 0 : 1;
    if (faults > 0) throw std::invalid_argument("the network's answer is not a finite number");
  }
}

void Batch::answer(const Answer& answer) {
  check(answer);
  const auto& [logits, values, leads, rollouts, rollout_leads] = answer;
  const std::size_t width = static_cast<std::size_t>(size_) * size_ + 1;
  std::size_t line = 0;
  for (const Leaf& leaf : waiting_) {
    Tree& tree = *leaf.tree;
    if (const int row = leaf.row; row >= 0) {
      if (leaf.descent.claimed && tree.settings().network_priors) {
        tree.set_priors(leaf.descent, logits.subspan(row * width, width), leaf.symmetry);
      }
      if (leaf.descent.wants_value) {
        const auto side = static_cast<float>(sign(leaf.to_play));
        tree.back_up_value(leaf.descent, side * values[row], side * leads[row]);
      }
    }
    if (leaf.asks_rollout) {
      tree.back_up_rollout(leaf.descent, rollouts[line], rollout_leads[line], nullptr);
      ++line;
    }
    tree.release(leaf.descent);
  }
  clear();
}

void Batch::abandon() {
  for (const Leaf& leaf : waiting_) {
    leaf.tree->abandon(leaf.descent, leaf.tree->settings().uses_rollouts() && !leaf.asks_rollout);
  }
  clear();
}

void Batch::clear() {
  waiting_.clear();
  planes_.clear();
  komi_.clear();
  lines_.clear();
}

}  // namespace alphago
