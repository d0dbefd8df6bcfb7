#include "rollouts/rollout.hpp"

#include <bit>

namespace alphago {

Rollout::Rollout(std::shared_ptr<const RolloutPolicy> policy)
    : policy_(std::move(policy)), cache_(1 << kCacheBits) {}

void Rollout::start(const Position& position) {
  board_ = position.board();
  to_play_ = position.to_play();
  last_ = position.last_move();
  passes_ = position.passes();
  captured_ = position.last_captured();
  cells_ = cells_of(board_);
  first_plays_.fill(kEmpty);
  odds_ = {};
  block_odds_ = {};
  total_odds_ = {};
  empty_ = {};
  board_.each_point([&](Point point) {
    empty_[point / 64] |= static_cast<std::uint64_t>(board_.at(point) == kEmpty) << point % 64;
  });
  changed_ = empty_;
  update_odds();
}

int Rollout::finish(Random& random, const Replies* replies, float copying) {
  for (int left = Position::longest_game(board_.size()); left > 0 && passes_ < 2; --left) {
    Point move =
        replies != nullptr && last_ > kPass ? replies->recall(cells_, last_, to_play_) : kNoPoint;
    const bool playable = odds_[move][to_play_] > 0 && move != board_.ko_for(to_play_);
    if (!playable || random.uniform() >= copying) move = draw(random);
    play(move);
  }
  return board_.area_difference();
}

Point Rollout::draw(Random& random) {
  const Locals locals = local_moves();
  float local_odds = 0;
  std::uint32_t other_odds = total_odds_[to_play_];
  for (const Local& local : locals) {
    local_odds += local.odds;
    other_odds -= odds_[local.point][to_play_];
  }
  float dart = random.uniform() * (local_odds + static_cast<float>(other_odds));
  if (dart < local_odds || other_odds == 0) {
    Point chosen = kPass;
    for (const Local& local : locals) {
      chosen = dart >= 0 && local.odds > 0 ? local.point : chosen;
      dart -= local.odds;
    }
    return chosen;
  }
  SmallList<Odds, 40> hidden;
  for (const Local& local : locals) {
    hidden.push(odds_[local.point]);
    set_odds(local.point, {});
  }
  const Point chosen = draw_by_shape(random);
  for (int i = 0; i < locals.size(); ++i) set_odds(locals[i].point, hidden[i]);
  return chosen;
}

Rollout::Locals Rollout::local_moves() const {
  Locals locals;
  if (last_ <= kPass) return locals;
  const auto shape_odds = [&](Point point) { return static_cast<float>(odds_[point][to_play_]); };
  const auto multiply = [&](Point point, float factor) {
    for (Local& local : locals) {
      if (local.point != point) continue;
      local.odds *= factor;
      return;
    }
    locals.push({point, shape_odds(point) * factor});
  };

  const auto& factors = policy_->responses(response_context(cells_, last_, to_play_));
#pragma GCC unroll 12
  for (int place = 0; place < kDiamondCells; ++place) {
    const Point point = last_ + cell_offset(place);
    locals.push_if(odds_[point][to_play_] > 0, {point, shape_odds(point) * factors[place]});
  }
  const auto in_atari = [&](int side) { return cells_[last_ + side] == 2 + to_play_; };
  if (in_atari(-kStride) | in_atari(1) | in_atari(kStride) | in_atari(-1)) {
    for (const Point point : saving_moves(board_, last_, to_play_)) {
      multiply(point, policy_->save_atari());
    }
  }
  if (is_nakade_size(captured_.size())) {
    for (const Point point : captured_)
      multiply(point, policy_->nakade(nakade_key(captured_, point)));
  }
  if (const Point ko = board_.ko_for(to_play_); ko != kNoPoint) multiply(ko, 0);
  return locals;
}

Point Rollout::draw_by_shape(Random& random) const {
  std::uint32_t dart = random.below(total_odds_[to_play_]);
  int block = point_at(0, 0) / kBlock;
  while (dart >= block_odds_[block][to_play_]) dart -= block_odds_[block++][to_play_];
  Point point = block * kBlock;
  std::uint32_t passed = 0;
#pragma GCC unroll 16
  for (int i = 0; i < kBlock; ++i) {
    passed += odds_[block * kBlock + i][to_play_];
    point += passed <= dart;
  }
  return point;
}

void Rollout::play(Point point) {
  const Colour colour = to_play_;
  captured_.clear();
  board_.play(point, colour, &captured_);
  to_play_ = opponent(colour);
  last_ = point;
  passes_ = point == kPass ? passes_ + 1 : 0;
  if (point == kPass) return;

  if (first_plays_[point] == kEmpty) first_plays_[point] = colour;
  empty_[point / 64] ^= std::uint64_t{1} << point % 64;
  set_odds(point, {});
  set_cell(point, cell_at(board_, point));
  for (const Point stone : captured_) {
    empty_[stone / 64] ^= std::uint64_t{1} << stone % 64;
    set_cell(stone, kEmptyCell);
  }
  for (const int side : kSides) update_chain(point + side);
  for (const Point stone : captured_) {
    for (const int side : kSides) update_chain(stone + side);
  }
  policy_->prefetch_responses(response_context(cells_, point, to_play_));
  update_odds();
}

void Rollout::set_cell(Point point, Cell cell) {
  constexpr std::uint64_t kSquare = 7 | 7ULL << kStride | 7ULL << 2 * kStride;
  cells_[point] = cell;
  const auto corner = static_cast<unsigned>(point - kStride - 1);
  changed_[corner / 64] |= kSquare << corner % 64;
  changed_[corner / 64 + 1] |= kSquare >> 1 >> (63 - corner % 64);
}

// Brings a chain's cells up to date, if `stone` is a stone and its own is not.
void Rollout::update_chain(Point stone) {
  const auto cell = static_cast<Cell>(2 * std::min(board_.liberties(stone), 3) + board_.at(stone));
  if ((cells_[stone] <= kEdgeCell) | (cells_[stone] == cell)) return;
  board_.each_stone(stone, [&](Point member) { set_cell(member, cell); });
}

void Rollout::update_odds() {
  const int words = point_at(board_.size() - 1, board_.size() - 1) / 64 + 1;
  Points uncached;
  for (int word = 0; word < words; ++word) {
    for (std::uint64_t left = changed_[word] & empty_[word]; left != 0; left &= left - 1) {
      const Point point = word * 64 + std::countr_zero(left);
      const Key shape = pattern_around<kShapeCells>(cells_, point);
      if (cached(shape).shape == shape) {
        set_odds(point, cached(shape).odds);
      } else {
        policy_->prefetch_odds(shape);
        uncached.push(static_cast<std::int16_t>(point));
      }
    }
  }
  for (const Point point : uncached) {
    const Key shape = pattern_around<kShapeCells>(cells_, point);
    cached(shape) = {static_cast<std::uint32_t>(shape), policy_->odds(shape)};
    set_odds(point, cached(shape).odds);
  }
  changed_ = {};
}

void Rollout::set_odds(Point point, Odds odds) {
  for (const Colour colour : {kBlack, kWhite}) {
    const std::uint32_t change = odds[colour] - odds_[point][colour];
    block_odds_[static_cast<unsigned>(point) / kBlock][colour] += change;
    total_odds_[colour] += change;
  }
  odds_[point] = odds;
}

}  // namespace alphago
