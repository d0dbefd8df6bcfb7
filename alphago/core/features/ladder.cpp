#include "features/ladder.hpp"

#include <algorithm>

namespace alphago {
namespace {

// A ladder across the largest board takes about 70 moves. A prey that outlasts these has escaped.
constexpr int kDeepest = 120;
constexpr int kMostMoves = 2000;
constexpr int kLong = 5;  // Moves of both sides that follow the first.

int open_sides(const Board& board, Point point, Point except) {
  int open = 0;
  for (const int side : kSides) open += board.at(point + side) == kEmpty && point + side != except;
  return open;
}

class LadderReader {
 public:
  explicit LadderReader(Point prey) : prey_(prey) {}

  // Whether the reading so far has gone a long way down any line.
  bool went_far() const { return deepest_ >= kLong; }

  bool captures(const Board& board, Point move, int depth) {
    const Colour hunter = opponent(board.at(prey_));
    if (!board.is_legal(move, hunter) || depth > kDeepest || ++moves_ > kMostMoves) return false;
    if (open_sides(board, board.other_liberty(prey_, move), move) >= 3) return false;
    deepest_ = std::max(deepest_, depth);
    Board next = board;
    next.play(move, hunter);
    if (next.liberties(prey_) > 1) return false;
    for (const Point rescue : rescues(next, prey_)) {
      if (escapes(next, rescue, depth + 1)) return false;
    }
    return true;
  }

  bool escapes(const Board& board, Point move, int depth) {
    const Colour colour = board.at(prey_);
    if (move == board.last_liberty(prey_)) {
      const int liberties = board.effect(move, colour).liberties;
      if (liberties != 2) return liberties > 2;
    }
    Board next = board;
    next.play(move, colour);
    if (next.liberties(prey_) != 2) return next.liberties(prey_) > 2;
    const Point first = next.any_liberty(prey_);
    return !captures(next, first, depth + 1) &&
           !captures(next, next.other_liberty(prey_, first), depth + 1);
  }

 private:
  Point prey_;
  int moves_ = 0;
  int deepest_ = 0;
};

}  // namespace

Rescues rescues(const Board& board, Point prey) {
  const Colour colour = board.at(prey);
  Rescues moves;
  if (board.is_legal(board.last_liberty(prey), colour)) moves.push(board.last_liberty(prey));
  board.each_stone(prey, [&](Point stone) {
    for (const int side : kSides) {
      const Point beside = stone + side;
      if (board.at(beside) != opponent(colour) || board.liberties(beside) > 1) continue;
      const Point capture = board.last_liberty(beside);
      if (capture != board.ko_for(colour)) moves.insert(capture);
    }
  });
  return moves;
}

bool captures_in_ladder(const Board& board, Point prey, Point move) {
  return LadderReader(prey).captures(board, move, 0);
}

LadderMoves futile_ladder_moves(const Position& position) {
  const Board& board = position.board();
  LadderMoves futile;
  board.each_point([&](Point chain) {
    if (board.head(chain) != chain || board.at(chain) != position.to_play()) return;
    if (board.liberties(chain) > 1 || !position.is_legal(board.last_liberty(chain))) return;
    const Point run = board.last_liberty(chain);
    LadderReader reader(chain);
    const bool takes = board.effect(run, position.to_play()).captured > 0;
    if (!takes && !reader.escapes(board, run, 0) && reader.went_far()) futile.insert(run);
  });
  const Point fled = position.last_move();
  if (fled <= kPass || board.at(fled) != opponent(position.to_play())) return futile;
  if (board.liberties(fled) != 2 || board.stones(fled) < 3) return futile;
  const Point first = board.any_liberty(fled);
  for (const Point chase : {first, board.other_liberty(fled, first)}) {
    LadderReader reader(fled);
    if (!reader.captures(board, chase, 0) && reader.went_far()) futile.insert(chase);
  }
  return futile;
}

bool escapes_ladder(const Board& board, Point prey, Point move) {
  return LadderReader(prey).escapes(board, move, 0);
}

}  // namespace alphago
