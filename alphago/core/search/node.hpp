// A node of the search tree, together with the edge that leads to it.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "board/point.hpp"

namespace alphago {

// Results from -1 to 1: W and N in the paper.
struct Tally {
  double sum = 0;
  int count = 0;
  float squares = 0;

  void add(float result) {
    sum += result;
    squares += result * result;
    ++count;
  }
  float mean() const { return static_cast<float>(sum / count); }
  // As if there had first been two results with the `usual` deviation.
  float variance(float usual) const {
    const double scatter = count > 0 ? std::max(squares - sum * sum / count, 0.0) : 0;
    return static_cast<float>((scatter + 2 * usual * usual) / (std::max(count, 1) + 1));
  }
};

// Leads in points.
struct Leads {
  float sum = 0;
  int count = 0;

  void add(float lead) {
    sum += lead;
    ++count;
  }
};

// A move that has no node yet. Most moves never get one, so this is all the memory they take.
struct Untried {
  float prior;
  Point move;
};

enum class Growth : std::uint8_t {
  kLeaf,
  kExpanding,    // Claimed by one simulation. Others cannot descend through it yet.
  kProvisional,  // It has the tree policy's priors, until the network answers.
  kExpanded,
};

// Results are those of the player who made `move`.
struct Node {
  Point move = kNoPoint;
  float prior = 0;  // P
  int visits = 0;
  int pending = 0;  // Simulations under way through it, each of which is a virtual loss.
  Tally value;      // W_v, N_v
  Tally rollout;    // W_r, N_r
  Tally amaf;       // RAVE: the results when the move was played at any later time.
  Leads foreseen;   // By the network.
  Leads played_out;
  Growth growth = Growth::kLeaf;
  std::vector<std::unique_ptr<Node>> children;
  std::vector<Untried> untried;  // The likeliest is last.

  bool has_results() const { return value.count + rollout.count > 0; }
  // Q = (1 - λ) W_v/N_v + λ W_r/N_r, or whichever term has data so far.
  float q(float mix) const {
    if (rollout.count == 0) return value.count == 0 ? 0 : value.mean();
    return value.count == 0 ? rollout.mean() : (1 - mix) * value.mean() + mix * rollout.mean();
  }

  // The network's mean lead, or for want of one the rollouts'.
  std::optional<float> lead() const {
    const Leads& leads = foreseen.count > 0 ? foreseen : played_out;
    if (leads.count == 0) return std::nullopt;
    return leads.sum / static_cast<float>(leads.count);
  }

  Node& open_likeliest();
  void open_all();
  // Call after changing the priors of untried moves.
  void put_likeliest_last();
  // By visits, then by Q. Null if there is no child.
  const Node* most_visited(float mix) const;
  std::size_t subtree_bytes() const;

  template <typename Visit>
  void each_prior(Visit visit) {
    for (const auto& child : children) visit(child->move, child->prior);
    for (Untried& edge : untried) visit(edge.move, edge.prior);
  }
};

// What a search maximises: Q, and a little for the score, which is all that tells the moves of a
// decided game apart. Only a lead beyond the parent's counts, so its slope is always the steepest.
struct Utility {
  float mix;
  float score_weight;  // The most that the score adds or takes away.
  float points;        // The gain that earns half of that.

  float of(const Node& child, const Node& parent) const {
    if (score_weight == 0) return child.q(mix);
    const auto own = child.lead(), others = parent.lead();
    const float gain = own && others ? *own + *others : 0;
    return child.q(mix) + score_weight * gain / (points + std::abs(gain));
  }
};

// With the allocator's own overhead, and the parent's pointer.
constexpr std::size_t kNodeBytes = sizeof(Node) + 48;

}  // namespace alphago
