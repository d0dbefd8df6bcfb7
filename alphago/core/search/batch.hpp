// The seam between trees and evaluators. `gather` runs simulations and keeps the leaves that need
// the network; `answer` takes its priors and values. Each thread has a Batch of its own.
#pragma once

#include "features/planes.hpp"
#include "search/tree.hpp"

namespace alphago {

// For each row of planes, and for its side to move: logits, a value and a lead, which may be NaN
// for none. For each line: Black's result and lead.
struct Answer {
  std::span<const float> logits;
  std::span<const float> values;
  std::span<const float> leads;
  std::span<const float> rollouts;
  std::span<const float> rollout_leads;
};

class Batch {
 public:
  // With `remote_rollouts`, a rollout is not played here: its line is kept, and its result awaited.
  explicit Batch(bool remote_rollouts = false) : remote_rollouts_(remote_rollouts) {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() { abandon(); }

  // Simulates until `leaves` more are waiting, `visits` are made, or the tree has no descent to
  // give. Returns the number of visits.
  int gather(const std::shared_ptr<Tree>& tree, int leaves, int visits);
  // Adds a row that belongs to no tree, and returns its planes.
  std::span<const PlaneBits> add(const Position& position, int symmetry);
  // Throws if the answer does not fit the batch, or is not finite.
  void check(const Answer& answer) const;
  void answer(const Answer& answer);
  void abandon();

  int waiting() const { return static_cast<int>(waiting_.size()); }
  int size() const { return size_; }
  const std::vector<PlaneBits>& planes() const { return planes_; }
  const std::vector<float>& komi() const { return komi_; }
  // The moves from the root to each leaf that awaits a rollout.
  const std::vector<std::vector<Action>>& lines() const { return lines_; }

 private:
  struct Leaf {
    std::shared_ptr<Tree> tree;
    Descent descent;
    Colour to_play;
    int symmetry;
    int row;  // Of the planes, or -1 if it does not ask the network.
    bool asks_rollout;
  };

  void take_size(int size);
  void simulate(const std::shared_ptr<Tree>& tree);
  void walk_to_leaf(Tree& tree);
  void play_rollout(Tree& tree, Random& random);
  void keep_line();
  void clear();

  bool remote_rollouts_;
  int size_ = 0;
  Descent descent_;
  Position position_{kMinSize};
  std::optional<Rollout> rollout_;
  std::vector<Leaf> waiting_;
  std::vector<PlaneBits> planes_;
  std::vector<float> komi_;
  std::vector<std::vector<Action>> lines_;
};

}  // namespace alphago
