// The search tree of APV-MCTS. It selects, expands and backs up; `Batch` runs the simulations.
// Every method may be called from any thread.
#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "features/ladder.hpp"
#include "rollouts/rollout.hpp"
#include "search/exploration.hpp"
#include "search/settings.hpp"
#include "search/spin_lock.hpp"

namespace alphago {

// One descent from the root. Its path carries a virtual loss until it is released.
struct Descent {
  std::vector<Node*> path;
  Colour root_to_play = kBlack;
  bool claimed = false;  // Whether this descent is the one to expand its leaf.
  bool wants_value = false;
  std::uint64_t seed = 0;
  LadderMoves futile;  // At its leaf.
  int favourite = 0;   // The depth of its last move that has most of a well-visited node's visits.
};

// What the next search should do.
struct Plan {
  int visits = 0;
  float noise = 0;
  int gumbel_moves = 0;
  float gumbel_scale = 1;
};

struct MoveReport {
  int move;
  int visits;
  float prior;
  float q;
  float error;  // The standard error of q.
  std::optional<float> lead;
  std::optional<float> value;
  std::optional<float> rollout;
  std::vector<int> line;
};

// Results are those of the side to move.
struct RootReport {
  int visits;
  float q;
  std::optional<float> value;
  std::optional<float> rollout;
  std::optional<float> lead;
  std::vector<MoveReport> moves;  // The visited ones: the move to play, and then by visits.
};

class Tree {
 public:
  // The tree policy may be null, which makes its priors uniform. So may the rollout policy, if the
  // settings use none.
  Tree(Position position, const SearchSettings& settings,
       std::shared_ptr<const PatternPolicy> tree_policy,
       std::shared_ptr<const RolloutPolicy> rollout_policy, std::uint64_t seed);

  // An empty tree with the same settings and policies.
  std::shared_ptr<Tree> another_at(const Position& position, std::uint64_t seed) const {
    return std::make_shared<Tree>(position, settings_, tree_policy_, rollout_policy_, seed);
  }

  const SearchSettings& settings() const { return settings_; }
  const Position& position() const { return position_; }
  const std::shared_ptr<const RolloutPolicy>& rollout_policy() const { return rollout_policy_; }
  Replies& replies() { return replies_; }

  // These three throw while a simulation is under way.
  void plan(const Plan& plan);
  // Plays a legal move at the root, and keeps its subtree.
  void advance(Point move);
  // Sets these moves of an expanded root aside, with their results, and puts back any others.
  // Pass stays if nothing else would.
  void bar(std::span<const Point> moves);

  // Keeps `colour` from these moves in the first `depth` moves. Call it before the first visit.
  void avoid(Colour colour, std::span<const Point> moves, int depth);

  // False when the plan is used up, or the descent met a leaf that is waiting for the network.
  bool descend(Descent& descent);
  // Gives a claimed leaf its moves, with the tree policy's priors where they will be of use.
  void expand(Descent& descent, const Position& leaf, const Points& moves);
  // Gives a claimed leaf the network's priors. Pass is the last logit.
  void set_priors(const Descent& descent, std::span<const float> logits, int symmetry);
  // Results and leads are Black's, and a lead may be NaN for none. A visit is counted with the
  // rollout, or without rollouts with the value.
  void back_up_value(const Descent& descent, float result, float lead);
  void back_up_rollout(const Descent& descent, float result, float lead,
                       const FirstPlays* first_plays);
  // Ends a descent, and lifts its virtual loss.
  void release(const Descent& descent);
  // The same for one that will get no answer. Its leaf can be claimed again.
  void abandon(const Descent& descent, bool was_counted);

  int remaining() const;
  std::size_t bytes() const;
  // Of the node that `path` leads to. It has no visits if the search has not been there.
  RootReport report(int line_length, std::span<const Point> path = {}) const;
  // The move that `choose` picks, or the Gumbel search's.
  Point best_move() const;
  // Both have pass last. The target is the share of visits, or Gumbel's improved policy.
  std::vector<float> priors() const;
  std::vector<float> policy_target() const;

 private:
  Utility utility() const { return settings_.utility(position_.size()); }
  Node* select_child(Node& parent);
  void leave_out_avoided(Node& node, Colour colour, int depth) const;
  void start_exploring();
  void lift_bar();
  void normalise_priors(Node& node, bool after_pass, const LadderMoves& futile) const;
  void update_amaf(const Descent& descent, float result, FirstPlays first_plays);
  void require_idle() const;

  Position position_;
  SearchSettings settings_;
  std::shared_ptr<const PatternPolicy> tree_policy_;
  std::shared_ptr<const RolloutPolicy> rollout_policy_;
  Replies replies_;

  mutable SpinLock lock_;
  Random random_;
  std::unique_ptr<Node> root_ = std::make_unique<Node>();
  Node barred_;  // Holds the root's children and untried moves while they are set aside.
  std::array<Grid<std::int16_t>, 2> avoided_until_{};
  std::size_t bytes_ = kNodeBytes;
  Plan plan_;
  std::optional<GumbelRoot> gumbel_;
};

}  // namespace alphago
