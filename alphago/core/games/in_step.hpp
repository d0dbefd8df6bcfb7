// Many games on one thread, so that a network gets a position from each of them in one batch.
#pragma once

#include <utility>

#include "search/batch.hpp"

namespace alphago {

// A game that runs to its end by itself, but for its questions to networks. It depends on its seed
// and on their answers alone, and not on the games beside it.
class SelfPlayGame {
 public:
  static constexpr int kNoNetwork = -1;

  struct Row {
    std::span<const PlaneBits> planes;
    std::span<const float> logits;
    float value;
    float lead;
  };

  SelfPlayGame(Position start, std::uint64_t seed) : position_(std::move(start)), random_(seed) {}
  SelfPlayGame(const SelfPlayGame&) = delete;
  SelfPlayGame& operator=(const SelfPlayGame&) = delete;
  virtual ~SelfPlayGame() = default;

  // Goes on as far as it can alone, and says which network it needs next, if it is not over.
  virtual int advance() = 0;
  // Adds one row to the batch, or none if it could do without. Says whether it added one.
  virtual bool ask(Batch& batch) = 0;
  // The answer to that row.
  virtual void answer(const Row&) {}

  const Position& position() const { return position_; }
  const std::vector<Action>& actions() const { return actions_; }

 protected:
  int ply() const { return static_cast<int>(actions_.size()); }
  Random& random() { return random_; }
  void play(Point move) {
    actions_.push_back(action_of(move, position_.to_play(), position_.size()));
    position_.play(move);
  }

 private:
  friend class InStep;

  bool is_entered_ = false;
  Position position_;
  Random random_;
  std::vector<Action> actions_;
};

class InStep {
 public:
  // At most `slots` of the games are under way. When one ends, the next takes its slot at once.
  InStep(std::vector<std::shared_ptr<SelfPlayGame>> games, int slots);

  // Fills the batch for the network that most games wait for, and returns it, or kNoNetwork at the
  // end.
  int gather();
  void answer(const Answer& answer);
  // The places, in the order in which they were given, of the games that ended since the last call.
  std::vector<int> ended() { return std::exchange(ended_, {}); }
  void add(std::shared_ptr<SelfPlayGame> game);
  const Batch& batch() const { return batch_; }

 private:
  struct Slot {
    SelfPlayGame* game = nullptr;
    int place = 0;
    int network = SelfPlayGame::kNoNetwork;
  };

  void advance(Slot& slot);

  std::vector<std::shared_ptr<SelfPlayGame>> games_;
  std::size_t begun_ = 0;
  std::vector<Slot> slots_;
  std::vector<Slot*> asking_;
  std::vector<int> ended_;
  Batch batch_;
};

// An index drawn in proportion to the odds, of which one at least is positive.
int draw_by_odds(std::span<const float> odds, float total, Random& random);

}  // namespace alphago
