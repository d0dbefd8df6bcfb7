// The rules by which a descent picks a child. A rule is a struct of float constants, and is listed
// in `Selection`. Python gets a class of its `kName`, whose keywords are its `kConstants`.
//
// `select` returns the best child, or null where the likeliest untried move is better.
#pragma once

#include <cmath>
#include <limits>
#include <variant>

#include "search/node.hpp"

namespace alphago {

// The node at which a descent stands, and what every rule needs to know of the search.
struct Fork {
  const Node& parent;
  Utility utility;
  int n_vl;
  bool may_open;  // Whether an untried move may get a node.

  // The games that the simulations under way through a child count as lost.
  float lost(const Node& child) const { return static_cast<float>(n_vl * child.pending); }

  float with_virtual_loss(float q, const Node& child) const {
    if (lost(child) == 0) return q;
    const auto games = static_cast<float>(std::max(child.visits, 1));
    return (q * games - lost(child)) / (games + lost(child));
  }

  template <typename Score>
  Node* best_child(Score score_of, float untried = -std::numeric_limits<float>::infinity()) const {
    Node* best = nullptr;
    for (float best_score = untried; const auto& child : parent.children) {
      if (const float score = score_of(*child); score >= best_score) {
        best_score = score;
        best = child.get();
      }
    }
    return best;
  }
};

// The largest Q + u, where u = c_puct · P · √ΣN / (1 + N).
struct Puct {
  static constexpr auto kName = "Puct";
  static constexpr std::array kConstants{"c_puct", "fpu"};
  float c_puct;
  float fpu;  // An unvisited move's Q is its parent's, less fpu · √(ΣP of the visited moves).

  Node* select(const Fork& fork) const {
    const Node& parent = fork.parent;
    float explored = 0;
    for (const auto& child : parent.children) explored += child->visits > 0 ? child->prior : 0;
    const float unvisited = -parent.q(fork.utility.mix) - fpu * std::sqrt(explored);
    const float exploration =
        c_puct * std::sqrt(static_cast<float>(parent.visits + parent.pending));
    const auto q_plus_u = [&](const Node& child) {
      const float q = child.has_results() ? fork.utility.of(child, parent) : unvisited;
      const float n = 1 + static_cast<float>(child.visits) + fork.lost(child);
      return fork.with_virtual_loss(q, child) + exploration * child.prior / n;
    };
    if (!fork.may_open || parent.untried.empty()) return fork.best_child(q_plus_u);
    return fork.best_child(q_plus_u, unvisited + exploration * parent.untried.back().prior);
  }
};

// UCB1 tries every move once. RAVE instead judges a new move by its results at any later time.
struct Ucb1 {
  static constexpr auto kName = "Ucb1";
  static constexpr std::array kConstants{"c", "rave"};
  float c;
  float rave;  // The visits at which a move's own results equal its AMAF results. 0 is no RAVE.

  Node* select(const Fork& fork) const {
    if (fork.may_open && !fork.parent.untried.empty()) return nullptr;
    const float log_visits = std::log(static_cast<float>(fork.parent.visits + 1));
    return fork.best_child([&](const Node& child) {
      const auto visits = static_cast<float>(child.visits);
      float q = child.q(1);
      if (rave > 0 && child.move == kPass) {
        q = child.visits > 0 ? q : -fork.parent.q(1);  // A pass has no results at a later time.
      } else if (rave > 0) {
        const float trust = std::sqrt(rave / (3 * visits + rave));
        q = (1 - trust) * q + trust * (child.amaf.count > 0 ? child.amaf.mean() : 1);
      }
      return fork.with_virtual_loss(q, child) + c * std::sqrt(log_visits / std::max(visits, 1.0F));
    });
  }
};

using Selection = std::variant<Puct, Ucb1>;

}  // namespace alphago
