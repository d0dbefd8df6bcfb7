#include "selection.hpp"

#include <cmath>
#include <limits>

namespace alphago {
namespace {

constexpr float kWorst = -std::numeric_limits<float>::infinity();

constexpr float kUsualDeviation = 0.3F;  // Of the values below a node.
constexpr int kContenderRatio = 5;       // A move needs a fifth of the most visits to be played.

float as_float(int count) { return static_cast<float>(count); }

// Q as if `lost` more games had been played and lost.
float with_virtual_loss(float q, int visits, float lost) {
  if (lost == 0) return q;
  const float games = as_float(std::max(visits, 1));
  return (q * games - lost) / (games + lost);
}

}  // namespace

// The largest Q + u, where u = c_puct · P · √ΣN / (1 + N).
Node* select_puct(const Node& parent, const SearchSettings& settings, bool may_open) {
  float explored = 0;
  for (const auto& child : parent.children) explored += child->visits > 0 ? child->prior : 0;
  const float unvisited = -parent.q(settings.mix) - settings.fpu * std::sqrt(explored);
  const float exploration = settings.c_puct * std::sqrt(as_float(parent.visits + parent.pending));

  Node* best = nullptr;
  float best_score = kWorst;
  if (may_open && !parent.untried.empty()) {
    best_score = unvisited + exploration * parent.untried.back().prior;
  }
  for (const auto& child : parent.children) {
    const float lost = as_float(settings.n_vl * child->pending);
    const float q = child->has_results() ? child->q(settings.mix) : unvisited;
    const float u = exploration * child->prior / (1 + as_float(child->visits) + lost);
    const float score = with_virtual_loss(q, child->visits, lost) + u;
    if (score >= best_score) {
      best_score = score;
      best = child.get();
    }
  }
  return best;
}

// UCB1 tries every move once. RAVE instead judges a new move by its results at any later time.
Node* select_uct(const Node& parent, const SearchSettings& settings, bool may_open) {
  if (may_open && !parent.untried.empty()) return nullptr;
  const float log_visits = std::log(as_float(parent.visits + 1));
  Node* best = nullptr;
  float best_score = kWorst;
  for (const auto& child : parent.children) {
    const float visits = as_float(child->visits);
    float q = child->q(1);
    if (settings.rave > 0 && child->move == kPass) {
      q = child->visits > 0 ? q : -parent.q(1);  // A pass has no results at a later time.
    } else if (settings.rave > 0) {
      const float trust = std::sqrt(settings.rave / (3 * visits + settings.rave));
      q = (1 - trust) * q + trust * (child->amaf.count > 0 ? child->amaf.mean() : 1);
    }
    const float score =
        with_virtual_loss(q, child->visits, as_float(settings.n_vl * child->pending)) +
        settings.c_puct * std::sqrt(log_visits / std::max(visits, 1.0F));
    if (score >= best_score) {
      best_score = score;
      best = child.get();
    }
  }
  return best;
}

float standard_error(const Node& node, float mix) {
  const float variance = (1 - mix) * (1 - mix) * node.value.variance(kUsualDeviation) +
                         mix * mix * node.rollout.variance(1);
  return std::sqrt(variance / as_float(node.visits));
}

// A move that proves better late in a search has no time to catch up in visits.
const Node* choose(const Node& root, const SearchSettings& settings) {
  const float mix = settings.mix;
  const Node* most = root.most_visited(mix);
  if (most == nullptr || most->visits == 0 || settings.doubt == 0) return most;
  const auto bound = [&](const Node& node) {
    return node.q(mix) - settings.doubt * standard_error(node, mix);
  };
  const Node* best = most;
  for (const auto& child : root.children) {
    if (kContenderRatio * child->visits >= most->visits && bound(*child) > bound(*best)) {
      best = child.get();
    }
  }
  return best;
}

}  // namespace alphago
