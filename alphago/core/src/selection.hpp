// The constants of a search, and the rules by which it picks a child to visit or to play.
#pragma once

#include "node.hpp"

namespace alphago {

struct SearchSettings {
  float c_puct = 1.5F;
  float mix = 0.5F;          // λ
  int n_vl = 3;              // Games lost for each simulation under way.
  int n_thr = 0;             // Visits that a leaf takes before the one that expands it.
  float beta = 1;            // The softmax temperature of the network's priors.
  float fpu = 0.2F;          // How much worse than its parent an unvisited move is taken to be.
  float pass_floor = 1e-3F;  // The least prior of a pass.
  float replies = 0;         // The chance that a rollout copies the tree's reply.
  float doubt = 0;           // The move to play has the best Q less so many standard errors.
  bool network_priors = true;
  bool uct = false;  // UCB1 in place of PUCT, with c_puct as its constant.
  float rave = 0;    // Under UCT: the visits at which a move's own results equal its AMAF results.
  std::size_t max_bytes = std::size_t{1} << 30;

  bool uses_values() const { return mix < 1; }
  bool uses_rollouts() const { return mix > 0; }
  bool uses_network() const { return network_priors || uses_values(); }
};

// Each returns the best child, or null where the likeliest untried move is better. Unless
// `may_open`, that happens only if there is no child.
Node* select_puct(const Node& parent, const SearchSettings& settings, bool may_open);
Node* select_uct(const Node& parent, const SearchSettings& settings, bool may_open);

// Of the Q of a node that has visits, as if they were independent.
float standard_error(const Node& node, float mix);

// The move to play: without `doubt`, the most visited. Null if there is no child.
const Node* choose(const Node& root, const SearchSettings& settings);

}  // namespace alphago
