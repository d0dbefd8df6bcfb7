// The constants of a search. Their defaults are those of `SearchConfig`, in Python.
#pragma once

#include "search/selection.hpp"

namespace alphago {

struct SearchSettings {
  Selection selection;
  float mix;      // λ
  int n_vl;       // Games lost for each simulation under way.
  int n_thr;      // Visits that a leaf takes before the one that expands it.
  float beta;     // The softmax temperature of the network's priors.
  float replies;  // The chance that a rollout copies the tree's reply.
  float lcb;      // The move to play has the best Q less so many standard errors.
  float score_utility;
  bool ladders;  // Whether futile moves in ladders lose their priors.
  bool network_priors;
  std::size_t max_bytes;

  Utility utility(int size) const { return {mix, score_utility, static_cast<float>(size) / 2}; }
  bool uses_values() const { return mix < 1; }
  bool uses_rollouts() const { return mix > 0; }
  bool uses_amaf() const {
    const auto* ucb1 = std::get_if<Ucb1>(&selection);
    return ucb1 != nullptr && ucb1->rave > 0;
  }
};

}  // namespace alphago
