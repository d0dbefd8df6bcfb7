// Keeping a search away from some moves.
#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "search/tree.hpp"

namespace alphago {
namespace {

// Adds a child's results to its parent's, or with a `weight` of -1 takes them out.
void credit(Node& parent, const Node& child, int weight) {
  parent.visits += weight * child.visits;
  for (const auto tally : {&Node::value, &Node::rollout}) {
    (parent.*tally).count += weight * (child.*tally).count;
    (parent.*tally).sum -= weight * (child.*tally).sum;
    (parent.*tally).squares += static_cast<float>(weight) * (child.*tally).squares;
  }
  for (const auto leads : {&Node::foreseen, &Node::played_out}) {
    (parent.*leads).count += weight * (child.*leads).count;
    (parent.*leads).sum -= static_cast<float>(weight) * (child.*leads).sum;
  }
}

template <typename T, typename Stays>
void transfer(std::vector<T>& from, std::vector<T>& to, Stays stays) {
  const auto leaving = std::stable_partition(from.begin(), from.end(), stays);
  std::move(leaving, from.end(), std::back_inserter(to));
  from.erase(leaving, from.end());
}

}  // namespace

void Tree::bar(std::span<const Point> moves) {
  const std::scoped_lock guard(lock_);
  require_idle();
  gumbel_.reset();
  lift_bar();
  Grid<bool> is_barred{};
  for (const Point move : moves) is_barred[move] = true;
  bool is_any_left = false;
  root_->each_prior([&](Point move, float) { is_any_left |= !is_barred[move]; });
  is_barred[kPass] &= is_any_left;
  transfer(root_->children, barred_.children, [&](const auto& c) { return !is_barred[c->move]; });
  transfer(root_->untried, barred_.untried, [&](Untried edge) { return !is_barred[edge.move]; });
  for (const auto& child : barred_.children) credit(*root_, *child, -1);
  root_->put_likeliest_last();
}

void Tree::avoid(Colour colour, std::span<const Point> moves, int depth) {
  const std::scoped_lock guard(lock_);
  if (root_->growth != Growth::kLeaf) throw std::invalid_argument("the search has begun");
  const auto until = static_cast<std::int16_t>(std::clamp(depth, 0, 10'000));
  for (const Point move : moves)
    avoided_until_[colour][move] = std::max(avoided_until_[colour][move], until);
}

// Pass, which is last, stays if nothing else would.
void Tree::leave_out_avoided(Node& node, Colour colour, int depth) const {
  const Untried pass = node.untried.back();
  std::erase_if(node.untried,
                [&](Untried edge) { return depth < avoided_until_[colour][edge.move]; });
  if (node.untried.empty()) node.untried.push_back(pass);
}

void Tree::lift_bar() {
  if (barred_.children.empty() && barred_.untried.empty()) return;
  for (const auto& child : barred_.children) credit(*root_, *child, 1);
  transfer(barred_.children, root_->children, [](const auto&) { return false; });
  transfer(barred_.untried, root_->untried, [](Untried) { return false; });
  root_->put_likeliest_last();
}

}  // namespace alphago
