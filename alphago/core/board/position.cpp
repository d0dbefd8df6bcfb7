#include "board/position.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace alphago {

constexpr int kLongAgo = -1000;

Position::Position(int size, float komi) : board_(size), komi_(komi) { remember(); }

Legality Position::legality_of(Point point, Colour colour) const {
  if (point == kPass) return Legality::kLegal;
  if (board_.at(point) != kEmpty) return Legality::kOccupied;
  if (point == board_.ko_for(colour)) return Legality::kKo;
  if (board_.is_suicide(point, colour)) return Legality::kSuicide;
  const std::uint64_t hash = board_.hash_after(point, colour);
  const bool repeats =
      filter_[hash % kFilterBits] && std::ranges::find(history_, hash) != history_.end();
  return repeats ? Legality::kSuperko : Legality::kLegal;
}

Points Position::sensible_moves() const {
  Points moves;
  board_.each_point([&](Point point) {
    if (is_sensible(point)) moves.push(static_cast<std::int16_t>(point));
  });
  return moves;
}

void Position::place(Point point, Colour colour) {
  if (point == kPass) throw std::invalid_argument("a set-up stone needs a point");
  if (board_.at(point) != kEmpty) throw std::invalid_argument(describe(Legality::kOccupied));
  const MoveEffect effect = board_.effect(point, colour);
  if (effect.captured > 0 || effect.liberties == 0) {
    throw std::invalid_argument("it leaves stones without liberties");
  }
  board_.play(point, colour);
  stones_ahead_ += sign(colour);
  played_at_[point] = kLongAgo;
  if (moves_ == 0) history_.clear();
  remember();
}

void Position::play(Point point, Colour colour) {
  captured_.clear();
  board_.play(point, colour, &captured_);
  played_at_[point] = ++moves_;
  passes_ = point == kPass ? passes_ + 1 : 0;
  before_last_ = last_;
  last_ = point;
  to_play_ = opponent(colour);
  if (point == kPass) return;
  stones_ahead_ += sign(colour);
  remember();
}

void Position::replay(std::span<const Action> actions, int setup) {
  for (const Action action : actions) {
    const Point point = point_of_action(action, size());
    const Colour colour = colour_of(action);
    if (setup > 0) {
      --setup;
      place(point, colour);
    } else if (point == kPass || board_.is_legal(point, colour)) {
      play(point, colour);
    } else {
      throw std::invalid_argument(describe(legality_of(point, colour)));
    }
  }
}

void Position::remember() {
  history_.push_back(board_.hash());
  filter_.set(board_.hash() % kFilterBits);
}

const char* describe(Legality legality) {
  switch (legality) {
    case Legality::kOccupied:
      return "the point is occupied";
    case Legality::kSuicide:
      return "it is suicide";
    case Legality::kKo:
      return "it retakes the ko at once";
    case Legality::kSuperko:
      return "it repeats an earlier position (superko)";
    default:
      return "";
  }
}

Point checked_point(int index, int size) {
  if (index < kPassIndex || index >= size * size) {
    throw std::invalid_argument("point " + std::to_string(index) + " is off the board");
  }
  return point_of(index, size);
}

Point point_of_action(Action action, int size) { return checked_point(std::abs(action) - 2, size); }

}  // namespace alphago
