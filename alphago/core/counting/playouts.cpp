#include "counting/playouts.hpp"

#include <algorithm>

#include "board/random.hpp"

namespace alphago {
namespace {

constexpr int kLargestNakade = 6;
// How often a playout tries each kind of answer to the last move before it plays anywhere.
constexpr float kAtariChance = 0.9F;
constexpr float kVitalPointChance = 0.9F;
constexpr float kBlockChance = 0.5F;

using Shape = SmallList<Point, kLargestNakade + 1>;

// The connected points around `start` that are `inside`, cut short once too many for a nakade.
template <typename Inside>
Shape shape_at(Point start, Inside inside) {
  Shape shape;
  shape.push(start);
  for (int i = 0; i < shape.size() && shape.size() <= kLargestNakade; ++i) {
    for (const int side : kSides) {
      if (inside(shape[i] + side)) shape.insert(shape[i] + side);
    }
  }
  return shape;
}

// The point that leaves an eye space of this shape only one eye, or kNoPoint where it makes two.
Point vital_point(const Shape& shape) {
  if (shape.size() > kLargestNakade) return kNoPoint;
  Point centre = kNoPoint;
  int most = -1;
  int ends = 0;  // Twice the number of links.
  for (const Point point : shape) {
    int links = 0;
    for (const int side : kSides) links += shape.contains(point + side) ? 1 : 0;
    ends += links;
    if (links > most) {
      most = links;
      centre = point;
    }
  }
  // The centre touches every other point, but for the far corner of a square of four.
  const bool has_square = ends / 2 >= shape.size();
  return most + (has_square ? 2 : 1) >= shape.size() ? centre : kNoPoint;
}

// One game from the board to its end, between players who answer threats and otherwise guess.
class Playout {
 public:
  Playout(const Board& board, Random& random) : board_(board), random_(random) {
    board_.each_point([&](Point point) {
      if (board_.at(point) == kEmpty) empty_.push(static_cast<std::int16_t>(point));
    });
  }

  // Plays until both sides pass, and says whether any stone was played.
  bool run(Colour first) {
    colour_ = first;
    int stones = 0;
    for (int passes = 0; passes < 2 && stones < 3 * board_.area(); colour_ = opponent(colour_)) {
      const Point move = choose();
      if (move != kPass) {
        std::swap(*std::ranges::find(empty_, move), empty_[empty_.size() - 1]);
        empty_.pop();
        ++stones;
      }
      // A side that passes because a ko forbids its move has not finished.
      passes = move == kPass && board_.ko_for(colour_) == kNoPoint ? passes + 1 : 0;
      board_.play(move, colour_, &empty_);
      last_ = move;
    }
    return stones > 0;
  }

  const Board& board() const { return board_; }

 private:
  using Moves = SmallList<Point, 16>;

  Point choose() {
    if (last_ != kPass) {
      if (const Point move = pick(kAtariChance, &Playout::answer_ataris)) return move;
      if (const Point move = pick(kVitalPointChance, &Playout::take_vital_points)) return move;
      if (const Point move = pick(kBlockChance, &Playout::block)) return move;
    }
    for (int left = empty_.size(); left > 0; --left) {
      std::swap(empty_[static_cast<int>(random_.below(left))], empty_[left - 1]);
      if (is_playable(empty_[left - 1])) return empty_[left - 1];
    }
    return kPass;
  }

  Point pick(float chance, void (Playout::*propose)(Moves&) const) {
    if (random_.uniform() >= chance) return kNoPoint;
    Moves moves;
    (this->*propose)(moves);
    while (!moves.empty()) {
      std::swap(moves[static_cast<int>(random_.below(moves.size()))], moves[moves.size() - 1]);
      if (const Point move = moves.pop(); is_playable(move)) return move;
    }
    return kNoPoint;
  }

  void answer_ataris(Moves& moves) const {
    if (board_.liberties(last_) == 1) moves.insert(board_.last_liberty(last_));
    for (const int side : kSides) {
      const Point own = last_ + side;
      if (board_.at(own) != colour_ || board_.liberties(own) > 1) continue;
      moves.insert(board_.last_liberty(own));
      each_beside(own, opponent(colour_), [&](Point enemy) {
        if (board_.liberties(enemy) == 1) moves.insert(board_.last_liberty(enemy));
      });
    }
  }

  void take_vital_points(Moves& moves) const {
    for (const int side : kSides) {
      if (board_.at(last_ + side) != kEmpty) continue;
      const Shape space = shape_at(last_ + side, [&](Point p) { return board_.at(p) == kEmpty; });
      if (space.size() < 3) continue;
      if (const Point vital = vital_point(space)) moves.insert(vital);
    }
  }

  void block(Moves& moves) const {
    for (const int side : kSides) {
      const Point point = last_ + side;
      if (board_.at(point) == kEmpty && board_.effect(point, colour_).liberties >= 2)
        moves.insert(point);
    }
  }

  // Nobody puts a chain of their own in atari, except to kill. That is what keeps a seki alive.
  bool is_playable(Point point) const {
    if (!board_.is_legal(point, colour_) || board_.is_eye(point, colour_)) return false;
    const MoveEffect effect = board_.effect(point, colour_);
    if (effect.liberties > 1 || effect.captured > 0 || effect.stones == 1) return true;
    return effect.stones <= kLargestNakade && is_nakade(point);
  }

  // Whether giving up the chain that this move makes leaves its captors with a single eye.
  bool is_nakade(Point point) const {
    const Shape given = shape_at(point, [&](Point p) { return board_.at(p) == colour_; });
    if (vital_point(given) == kNoPoint) return false;
    const Colour enemy = opponent(colour_);
    bool has_eye = false;
    for (const Point stone : given) {
      for (const int side : kSides) {
        if (board_.at(stone + side) != enemy) continue;
        each_beside(stone + side, kEmpty, [&](Point p) { has_eye |= board_.is_eye(p, enemy); });
      }
    }
    return !has_eye;
  }

  template <typename Visit>
  void each_beside(Point chain, Colour wanted, Visit visit) const {
    board_.each_stone(chain, [&](Point stone) {
      for (const int side : kSides) {
        if (board_.at(stone + side) == wanted) visit(stone + side);
      }
    });
  }

  Board board_;
  Random& random_;
  Points empty_;
  Colour colour_ = kBlack;
  Point last_ = kPass;
};

}  // namespace

Grid<float> ownership_by_playouts(const Board& board, int playouts, std::uint64_t seed) {
  Random random(seed);
  Grid<float> ownership{};
  int played = 0;
  for (bool in_doubt = true; in_doubt && played < playouts; ++played) {
    Playout playout(board, random);
    in_doubt = playout.run(played % 2 == 0 ? kBlack : kWhite);
    const auto owners = playout.board().owners();
    board.each_point([&](Point point) { ownership[point] += owners[point]; });
  }
  for (float& each : ownership) each /= static_cast<float>(played);
  return ownership;
}

}  // namespace alphago
