#include "search/tree.hpp"

#include <cmath>
#include <stdexcept>

namespace alphago {
namespace {

constexpr float kPassFloor = 1e-3F;  // The least prior of a pass.
// A pass that would end the game is always worth a look, because its result is exact.
constexpr float kFloorAfterPass = 0.05F;
// A lost ladder ends far beyond a search's sight, and every step of it looks forced. Such a move
// loses so much of its logit, which leaves it to be found only where nothing else will do.
constexpr float kFutility = 14;
constexpr float kNever = -1e4F;
constexpr int kWellVisited = 32;

// Calls `visit(node, result)` along the path, with the result of the player who moved into each.
template <typename Visit>
void along(const Descent& descent, float blacks_result, Visit visit) {
  float result = descent.root_to_play == kBlack ? -blacks_result : blacks_result;
  for (Node* node : descent.path) {
    visit(*node, result);
    result = -result;
  }
}

}  // namespace

Tree::Tree(Position position, const SearchSettings& settings,
           std::shared_ptr<const PatternPolicy> tree_policy,
           std::shared_ptr<const RolloutPolicy> rollout_policy, std::uint64_t seed)
    : position_(std::move(position)),
      settings_(settings),
      tree_policy_(std::move(tree_policy)),
      rollout_policy_(std::move(rollout_policy)),
      random_(seed) {
  if (!(settings.mix >= 0 && settings.mix <= 1 && settings.beta > 0 && settings.n_vl >= 0 &&
        settings.n_vl <= 1000)) {
    throw std::invalid_argument("mix must be from 0 to 1, beta positive, and n_vl from 0 to 1000");
  }
  if (settings.uses_rollouts() && !rollout_policy_) {
    throw std::invalid_argument("a search with rollouts needs a rollout policy");
  }
  if (!settings.uses_rollouts()) settings_.n_thr = 0;
  root_->move = position_.last_move();
}

void Tree::plan(const Plan& plan) {
  const std::scoped_lock guard(lock_);
  require_idle();
  plan_ = plan;
  gumbel_.reset();
}

void Tree::advance(Point move) {
  const std::scoped_lock guard(lock_);
  require_idle();
  if (move != kPass && !position_.board().is_legal(move, position_.to_play())) {
    throw std::invalid_argument(describe(position_.legality_of(move, position_.to_play())));
  }
  lift_bar();
  position_.play(move);
  plan_ = {};
  gumbel_.reset();
  auto kept = std::make_unique<Node>();
  for (auto& child : root_->children) {
    if (child->move == move && child->growth == Growth::kExpanded) kept.swap(child);
  }
  root_ = std::move(kept);
  root_->move = move;
  bytes_ = root_->subtree_bytes();
}

bool Tree::descend(Descent& descent) {
  const std::scoped_lock guard(lock_);
  if (plan_.visits <= 0) return false;
  if (root_->growth == Growth::kExpanded) start_exploring();
  Node* node = root_.get();
  descent.path.assign(1, node);
  descent.favourite = 0;
  while (node->growth >= Growth::kProvisional) {
    Node* child = select_child(*node);
    if (node->visits >= kWellVisited && 2 * child->visits > node->visits) {
      descent.favourite = static_cast<int>(descent.path.size());
    }
    node = child;
    descent.path.push_back(node);
  }
  const bool is_root = descent.path.size() == 1;
  if (node->growth == Growth::kExpanding && (is_root || !settings_.uses_rollouts())) return false;

  const bool is_due = node->growth == Growth::kLeaf && (is_root || node->visits >= settings_.n_thr);
  descent.claimed = is_due && (is_root || bytes_ < settings_.max_bytes);
  descent.wants_value = is_due && settings_.uses_values();
  if (descent.claimed) node->growth = Growth::kExpanding;
  descent.root_to_play = position_.to_play();
  descent.seed = random_.next();
  for (Node* passed : descent.path) ++passed->pending;
  --plan_.visits;
  return true;
}

Node* Tree::select_child(Node& parent) {
  const bool is_root = &parent == root_.get();
  if (is_root && gumbel_) return gumbel_->next();
  const Fork fork{parent, utility(), settings_.n_vl, is_root || bytes_ < settings_.max_bytes};
  Node* child =
      std::visit([&](const auto& rule) { return rule.select(fork); }, settings_.selection);
  if (child != nullptr) return child;
  if (parent.untried.empty()) return parent.children.front().get();  // Every score was NaN.
  bytes_ += kNodeBytes;
  return &parent.open_likeliest();
}

void Tree::start_exploring() {
  if (plan_.noise > 0) add_dirichlet_noise(*root_, plan_.noise, random_);
  if (plan_.gumbel_moves > 0) {
    gumbel_.emplace(*root_, plan_.visits, plan_.gumbel_moves, plan_.gumbel_scale, utility(),
                    random_);
  }
  plan_ = {.visits = plan_.visits};
}

void Tree::expand(Descent& descent, const Position& leaf, const Points& moves) {
  Node grown;
  descent.futile = settings_.ladders ? futile_ladder_moves(leaf) : LadderMoves();
  grown.untried.reserve(moves.size() + 1);
  const bool is_usable = !settings_.network_priors || settings_.uses_rollouts();
  if (is_usable && tree_policy_) {
    const MoveFeatures features(leaf);
    for (const Point move : moves)
      grown.untried.push_back({tree_policy_->logit(features.of(move)), move});
  } else if (!is_usable) {
    grown.untried.resize(moves.size());
    for (int i = 0; i < moves.size(); ++i) grown.untried[i].move = moves[i];
  } else {
    Random jitter(descent.seed);  // Breaks ties in a random order.
    for (const Point move : moves) grown.untried.push_back({jitter.uniform() * 1e-3F, move});
  }
  grown.untried.push_back({kNever, kPass});
  leave_out_avoided(grown, leaf.to_play(), static_cast<int>(descent.path.size()) - 1);
  if (is_usable) normalise_priors(grown, leaf.passes() > 0, descent.futile);
  if (settings_.uses_amaf()) grown.open_all();

  const std::scoped_lock guard(lock_);
  bytes_ += grown.subtree_bytes() - kNodeBytes;
  Node& node = *descent.path.back();
  node.untried = std::move(grown.untried);
  node.children = std::move(grown.children);
  if (is_usable) node.growth = settings_.network_priors ? Growth::kProvisional : Growth::kExpanded;
}

void Tree::set_priors(const Descent& descent, std::span<const float> logits, int symmetry) {
  const std::scoped_lock guard(lock_);
  Node& node = *descent.path.back();
  node.each_prior([&](Point move, float& prior) {
    prior = logits[slot_of(move, position_.size(), symmetry)] / settings_.beta;
  });
  normalise_priors(node, node.move == kPass, descent.futile);
  node.growth = Growth::kExpanded;
}

// Turns logits into probabilities.
void Tree::normalise_priors(Node& node, bool after_pass, const LadderMoves& futile) const {
  if (!futile.empty()) {
    node.each_prior(
        [&](Point move, float& logit) { logit -= futile.contains(move) ? kFutility : 0; });
  }
  float largest = -std::numeric_limits<float>::infinity();
  node.each_prior([&](Point, float& logit) { largest = std::max(largest, logit); });
  float total = 0;
  node.each_prior([&](Point, float& prior) { total += prior = std::exp(prior - largest); });
  const float floor = after_pass ? kFloorAfterPass : kPassFloor;
  node.each_prior([&](Point move, float& prior) {
    prior = (1 - floor) * prior / total + (move == kPass ? floor : 0);
  });
  node.put_likeliest_last();
}

void Tree::back_up_value(const Descent& descent, float result, float lead) {
  const std::scoped_lock guard(lock_);
  along(descent, result, [&](Node& node, float own) {
    node.value.add(own);
    node.visits += !settings_.uses_rollouts();
  });
  if (std::isfinite(lead))
    along(descent, lead, [](Node& node, float own) { node.foreseen.add(own); });
}

void Tree::back_up_rollout(const Descent& descent, float result, float lead,
                           const FirstPlays* first_plays) {
  const std::scoped_lock guard(lock_);
  along(descent, result, [](Node& node, float own) {
    node.rollout.add(own);
    ++node.visits;
  });
  if (std::isfinite(lead))
    along(descent, lead, [](Node& node, float own) { node.played_out.add(own); });
  if (settings_.uses_amaf() && first_plays != nullptr) update_amaf(descent, result, *first_plays);
}

void Tree::update_amaf(const Descent& descent, float result, FirstPlays first_plays) {
  for (std::size_t depth = descent.path.size(); depth-- > 0;) {
    const Colour mover = depth % 2 == 0 ? descent.root_to_play : opponent(descent.root_to_play);
    if (depth + 1 < descent.path.size()) first_plays[descent.path[depth + 1]->move] = mover;
    for (const auto& child : descent.path[depth]->children) {
      if (first_plays[child->move] == mover) child->amaf.add(mover == kBlack ? result : -result);
    }
  }
}

void Tree::release(const Descent& descent) {
  const std::scoped_lock guard(lock_);
  for (Node* node : descent.path) --node->pending;
  Node& leaf = *descent.path.back();
  if (!descent.claimed) return;
  // A leaf that ends the game is never expanded. One that got no answer keeps the priors it has.
  if (leaf.growth == Growth::kExpanding) leaf.growth = Growth::kLeaf;
  if (leaf.growth == Growth::kProvisional) leaf.growth = Growth::kExpanded;
}

void Tree::abandon(const Descent& descent, bool was_counted) {
  release(descent);
  const std::scoped_lock guard(lock_);
  plan_.visits += !was_counted;
}

void Tree::require_idle() const {
  if (root_->pending > 0) throw std::invalid_argument("a simulation is still under way");
}

}  // namespace alphago
