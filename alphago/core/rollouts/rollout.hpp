// Plays a game out with the rollout policy. A move allocates nothing, and looks again only at the
// empty points whose 3×3 shape it changed. One thread owns a Rollout, and uses it again and again.
#pragma once

#include <memory>

#include "rollouts/replies.hpp"
#include "rollouts/rollout_policy.hpp"

namespace alphago {

// Who played first on each point, or kEmpty. RAVE learns from it.
using FirstPlays = Grid<Colour>;

class Rollout {
 public:
  explicit Rollout(std::shared_ptr<const RolloutPolicy> policy);

  const RolloutPolicy* policy() const { return policy_.get(); }
  const Board& board() const { return board_; }
  const FirstPlays& first_plays() const { return first_plays_; }

  void start(const Position& position);
  // Draws a sensible move for the side to move, or a pass if there is none. Superko is ignored.
  Point draw(Random& random);
  void play(Point point);
  // Plays to the end, and returns Black's lead on the board. With probability `copying` a move is
  // the tree's reply, where there is one.
  int finish(Random& random, const Replies* replies = nullptr, float copying = 0);

 private:
  static constexpr int kBlock = 16;
  static constexpr int kWords = kGrid / 64 + 2;
  static constexpr int kCacheBits = 15;

  using Odds = RolloutPolicy::Odds;
  using PointSet = std::array<std::uint64_t, kWords>;
  struct CachedShape {
    std::uint32_t shape = ~0U;
    Odds odds{};
  };
  // A move whose odds depend on the last move.
  struct Local {
    Point point;
    float odds;
  };
  using Locals = SmallList<Local, 40>;

  Locals local_moves() const;
  Point draw_by_shape(Random& random) const;
  void set_cell(Point point, Cell cell);
  void update_chain(Point stone);
  void update_odds();
  CachedShape& cached(Key shape) { return cache_[shape * kGoldenRatio >> (64 - kCacheBits)]; }
  void set_odds(Point point, Odds odds);

  std::shared_ptr<const RolloutPolicy> policy_;
  std::vector<CachedShape> cache_;  // The policy's own table is too large for the processor's.
  Board board_{kMinSize};
  Colour to_play_ = kBlack;
  Point last_ = kNoPoint;
  int passes_ = 0;
  Points captured_;
  Grid<Cell> cells_{};
  PointSet empty_{};
  PointSet changed_{};
  Grid<Odds> odds_{};
  std::array<Odds, kGrid / kBlock> block_odds_{};
  Odds total_odds_{};
  FirstPlays first_plays_{};
};

}  // namespace alphago
