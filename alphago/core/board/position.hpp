// A board with the history that the rules and the features need.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "board/board.hpp"

namespace alphago {

enum class Legality : std::uint8_t { kLegal, kOccupied, kSuicide, kKo, kSuperko };

// A stone or a pass in a stored game: the dense index plus two, negated for White.
using Action = std::int16_t;

class Position {
 public:
  explicit Position(int size, float komi = 0);

  const Board& board() const { return board_; }
  int size() const { return board_.size(); }
  Colour to_play() const { return to_play_; }
  void set_to_play(Colour colour) { to_play_ = colour; }
  // All that White is given: komi and any compensation for a handicap.
  float komi() const { return komi_; }
  void set_komi(float komi) { komi_ = komi; }
  // A count by territory is one by area in which each stone that is played costs a point.
  bool by_territory() const { return by_territory_; }
  void set_by_territory(bool by_territory) { by_territory_ = by_territory; }
  // What to take from Black's area, when the game is played out, for the lead under its rules.
  // The side to move will play half a stone more than the other, on average.
  float area_komi() const {
    return komi_ + (by_territory_ ? static_cast<float>(2 * stones_ahead_ + sign(to_play_)) / 2 : 0);
  }

  int moves() const { return moves_; }
  int passes() const { return passes_; }
  // Two passes end a game. So does a length that only an endless fight reaches.
  bool is_over() const { return passes_ >= 2 || moves_ >= longest_game(size()); }
  static constexpr int longest_game(int size) { return 3 * size * size + 20; }
  Point last_move() const { return last_; }
  Point move_before_last() const { return before_last_; }
  const Points& last_captured() const { return captured_; }
  // The number of moves since the stone was played: 0 for the last move. Set-up stones are old.
  int age(Point stone) const { return moves_ - played_at_[stone]; }

  Legality legality_of(Point point, Colour colour) const;
  bool is_legal(Point point) const { return legality_of(point, to_play_) == Legality::kLegal; }
  bool is_sensible(Point point) const { return is_legal(point) && !board_.is_eye(point, to_play_); }
  Points sensible_moves() const;

  // Adds a set-up stone. Throws if the point is taken or a chain would be left without liberties.
  void place(Point point, Colour colour);
  // The move must be legal, except that it may repeat an earlier position.
  void play(Point point, Colour colour);
  void play(Point point) { play(point, to_play_); }
  // Plays stored actions, of which the first `setup` are set-up stones. Throws at an illegal one.
  void replay(std::span<const Action> actions, int setup);

  // Black's lead, with every stone alive.
  float score() const {
    return static_cast<float>(board_.area_difference() - (by_territory_ ? stones_ahead_ : 0)) -
           komi_;
  }

 private:
  static constexpr int kFilterBits = 8192;

  void remember();

  Board board_;
  float komi_;
  Colour to_play_ = kBlack;
  bool by_territory_ = false;
  int stones_ahead_ = 0;  // How many more Black has put on the board than White.
  int moves_ = 0;
  int passes_ = 0;
  Point last_ = kNoPoint;
  Point before_last_ = kNoPoint;
  Points captured_;
  Grid<int> played_at_{};
  std::vector<std::uint64_t> history_;
  std::bitset<kFilterBits> filter_;  // Spares most superko checks the walk through the history.
};

const char* describe(Legality legality);
constexpr Colour colour_of(Action action) { return action > 0 ? kBlack : kWhite; }
constexpr Action action_of(Point point, Colour colour, int size) {
  return static_cast<Action>(sign(colour) * (index_of(point, size) + 2));
}
// Both throw std::invalid_argument for a point that is off the board.
Point checked_point(int index, int size);
Point point_of_action(Action action, int size);
// +1, -1 or 0 for a positive, negative or zero lead.
constexpr float outcome(float lead) { return static_cast<float>((lead > 0) - (lead < 0)); }

}  // namespace alphago
