#include "features/planes.hpp"

#include <algorithm>

#include "features/ladder.hpp"

namespace alphago {
namespace {

constexpr PlaneBits one_hot(Plane first, int step) { return bit(first + std::min(step, 7)); }

PlaneBits stone_planes(const Position& position, Point stone) {
  const Board& board = position.board();
  return bit(board.at(stone) == position.to_play() ? kOwnStone : kOpponentStone) |
         one_hot(kTurnsSince, position.age(stone)) |
         one_hot(kLiberties, board.liberties(stone) - 1);
}

PlaneBits move_planes(const Position& position, Point point) {
  if (!position.is_legal(point)) return bit(kEmptyPoint);
  const Board& board = position.board();
  const MoveEffect effect = board.effect(point, position.to_play());
  return bit(kEmptyPoint) | one_hot(kCaptureSize, effect.captured) |
         (effect.liberties == 1 ? one_hot(kSelfAtariSize, effect.stones - 1) : 0) |
         one_hot(kLibertiesAfter, effect.liberties - 1) |
         (board.is_eye(point, position.to_play()) ? 0 : bit(kSensible));
}

void mark_ladders(const Position& position, Point chain, Grid<PlaneBits>& planes) {
  const Board& board = position.board();
  const bool is_own = board.at(chain) == position.to_play();
  if (is_own && board.liberties(chain) == 1) {
    for (const Point move : rescues(board, chain)) {
      if (position.is_legal(move) && escapes_ladder(board, chain, move)) {
        planes[move] |= bit(kLadderEscape);
      }
    }
  } else if (!is_own && board.liberties(chain) == 2) {
    const Point first = board.any_liberty(chain);
    for (const Point move : {first, board.other_liberty(chain, first)}) {
      if (position.is_legal(move) && captures_in_ladder(board, chain, move)) {
        planes[move] |= bit(kLadderCapture);
      }
    }
  }
}

// Calls `visit` with each point, in reading order, and the place where a symmetry takes it.
template <typename Visit>
void each_slot(int size, int symmetry, Visit visit) {
  const int corner = slot_of(point_at(0, 0), size, symmetry);
  const int right = slot_of(point_at(0, 1), size, symmetry) - corner;
  const int down = slot_of(point_at(1, 0), size, symmetry) - corner;
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      visit(point_at(row, column), corner + row * down + column * right);
    }
  }
}

}  // namespace

void encode(const Position& position, int symmetry, std::span<PlaneBits> out) {
  const Board& board = position.board();
  Grid<PlaneBits> planes{};
  board.each_point([&](Point point) {
    if (board.at(point) == kEmpty) {
      planes[point] |= move_planes(position, point);
      return;
    }
    planes[point] = stone_planes(position, point);
    if (board.head(point) == point) mark_ladders(position, point, planes);
  });
  const PlaneBits constant = bit(kOnes) | (position.to_play() == kBlack ? bit(kBlackToPlay) : 0);
  each_slot(board.size(), symmetry,
            [&](Point point, int slot) { out[slot] = planes[point] | constant; });
}

Points sensible_moves(std::span<const PlaneBits> planes, int size, int symmetry) {
  Points moves;
  each_slot(size, symmetry, [&](Point point, int slot) {
    if ((planes[slot] & bit(kSensible)) != 0) moves.push(static_cast<std::int16_t>(point));
  });
  return moves;
}

}  // namespace alphago
