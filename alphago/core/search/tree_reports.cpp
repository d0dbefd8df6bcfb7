// What a tree tells of itself, and the move that it would play.
#include <algorithm>

#include "search/tree.hpp"

namespace alphago {
namespace {

constexpr float kUsualDeviation = 0.3F;  // Of the values below a node.
constexpr int kContenderRatio = 5;       // A move needs a fifth of the most visits to be played.

// Of the Q of a node that has visits, as if they were independent.
float standard_error(const Node& node, float mix) {
  const float variance = (1 - mix) * (1 - mix) * node.value.variance(kUsualDeviation) +
                         mix * mix * node.rollout.variance(1);
  return std::sqrt(variance / static_cast<float>(node.visits));
}

// The move to play: by the lower confidence bound, or without `lcb` the most visited.
// A move that proves better late in a search has no time to catch up in visits.
const Node* choose(const Node& root, Utility utility, float lcb) {
  const float mix = utility.mix;
  const Node* most = root.most_visited(mix);
  if (most == nullptr || most->visits == 0 || lcb == 0) return most;
  const auto bound = [&](const Node& node) {
    return utility.of(node, root) - lcb * standard_error(node, mix);
  };
  const Node* best = most;
  for (const auto& child : root.children) {
    if (kContenderRatio * child->visits >= most->visits && bound(*child) > bound(*best)) {
      best = child.get();
    }
  }
  return best;
}

}  // namespace

int Tree::remaining() const {
  const std::scoped_lock guard(lock_);
  return plan_.visits;
}

std::size_t Tree::bytes() const {
  const std::scoped_lock guard(lock_);
  return bytes_;
}

RootReport Tree::report(int line_length, std::span<const Point> path) const {
  const std::scoped_lock guard(lock_);
  const Node* from = root_.get();
  for (const Point move : path) {
    const auto next = std::ranges::find(from->children, move, &Node::move);
    if (next == from->children.end()) return {};
    from = next->get();
  }
  const auto mean = [](const Tally& tally, float side) {
    return tally.count > 0 ? std::optional(side * tally.mean()) : std::nullopt;
  };
  const float mix = settings_.mix;
  RootReport report{
      from->visits, -from->q(mix), mean(from->value, -1), mean(from->rollout, -1), {}, {}};
  if (const auto lead = from->lead()) report.lead = -*lead;
  for (const auto& child : from->children) {
    if (child->visits == 0) continue;
    std::vector<int> line;
    const Node* node = child.get();
    for (; node != nullptr && node->visits > 0 && std::ssize(line) < line_length;
         node = node->most_visited(mix)) {
      line.push_back(index_of(node->move, position_.size()));
    }
    report.moves.push_back({index_of(child->move, position_.size()), child->visits, child->prior,
                            child->q(mix), standard_error(*child, mix), child->lead(),
                            mean(child->value, 1), mean(child->rollout, 1), std::move(line)});
  }
  std::ranges::stable_sort(report.moves, std::greater{},
                           [](const MoveReport& move) { return std::pair(move.visits, move.q); });
  if (const Node* chosen = choose(*from, utility(), settings_.lcb)) {
    const int first = index_of(chosen->move, position_.size());
    std::ranges::stable_partition(report.moves,
                                  [&](const MoveReport& move) { return move.move == first; });
  }
  return report;
}

Point Tree::best_move() const {
  const std::scoped_lock guard(lock_);
  if (gumbel_) return gumbel_->best_move();
  if (const Node* best = choose(*root_, utility(), settings_.lcb)) return best->move;
  return root_->untried.empty() ? kPass : root_->untried.back().move;
}

std::vector<float> Tree::priors() const {
  const std::scoped_lock guard(lock_);
  std::vector<float> priors(position_.board().area() + 1);
  if (root_->growth < Growth::kProvisional) return priors;
  const auto note = [&](Point move, float prior) {
    priors[slot_of(move, position_.size())] = prior;
  };
  root_->each_prior(note);
  for (const auto& child : barred_.children) note(child->move, child->prior);
  for (const Untried& edge : barred_.untried) note(edge.move, edge.prior);
  return priors;
}

std::vector<float> Tree::policy_target() const {
  std::vector<float> target = priors();
  const std::scoped_lock guard(lock_);
  std::vector<float> shares;
  if (gumbel_) {
    shares = gumbel_->improved_policy();
  } else {
    for (const auto& child : root_->children) shares.push_back(static_cast<float>(child->visits));
  }
  float total = 0;
  for (const float share : shares) total += share;
  if (total == 0) return target;
  std::ranges::fill(target, 0.0F);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    target[slot_of(root_->children[i]->move, position_.size())] = shares[i] / total;
  }
  return target;
}

}  // namespace alphago
