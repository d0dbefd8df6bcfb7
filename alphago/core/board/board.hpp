// The bare board: stones, chains with exact liberty counts, and the simple ko. It has no history.
#pragma once

#include <cstdint>

#include "board/point.hpp"
#include "board/small_list.hpp"

namespace alphago {

using Points = SmallList<std::int16_t, kMaxArea>;

// What a move would do, found without playing it. Liberties are counted up to kMostCounted.
struct MoveEffect {
  static constexpr int kMostCounted = 8;
  int captured = 0;
  int stones = 1;
  int liberties = 0;
};

class Board {
 public:
  explicit Board(int size);

  int size() const { return size_; }
  int area() const { return size_ * size_; }
  Colour at(Point point) const { return colour_[point]; }
  std::uint64_t hash() const { return hash_; }

  // These take any stone of a chain.
  Point head(Point stone) const { return head_[stone]; }
  int liberties(Point stone) const { return chains_[head_[stone]].liberties; }
  int stones(Point stone) const { return chains_[head_[stone]].stones; }
  Point last_liberty(Point stone_in_atari) const { return chains_[head_[stone_in_atari]].xored; }
  Point other_liberty(Point stone, Point one_of_two) const {
    return chains_[head_[stone]].xored ^ one_of_two;
  }
  Point any_liberty(Point stone) const;

  template <typename Visit>
  void each_point(Visit visit) const {
    for (int row = 0; row < size_; ++row) {
      const Point first = point_at(row, 0);
      for (Point point = first; point < first + size_; ++point) visit(point);
    }
  }

  template <typename Visit>
  void each_stone(Point member, Visit visit) const {
    Point stone = member;
    do {
      visit(stone);
      stone = next_[stone];
    } while (stone != member);
  }

  Point ko_for(Colour colour) const { return colour == ko_colour_ ? ko_ : kNoPoint; }
  bool is_suicide(Point point, Colour colour) const;
  bool is_legal(Point point, Colour colour) const {
    return colour_[point] == kEmpty && point != ko_for(colour) && !is_suicide(point, colour);
  }
  // An empty point that only `colour`'s stones touch, none of them in atari, and whose diagonals
  // the opponent does not control.
  bool is_eye(Point point, Colour colour) const;
  MoveEffect effect(Point point, Colour colour) const;
  std::uint64_t hash_after(Point point, Colour colour) const;

  // Plays a pass, or on an empty point where it is no suicide. Appends the stones that it takes.
  void play(Point point, Colour colour, Points* captured = nullptr);

  // Black's stones and the empty regions that only they touch are +1, and White's are -1.
  Grid<std::int8_t> owners() const;
  int area_difference() const;

 private:
  struct Chain {
    std::int16_t stones = 0;
    std::int16_t liberties = 0;
    std::int16_t xored = 0;  // Of all its liberties, which makes the last one free to find.

    void change(Point liberty, int by) {
      liberties = static_cast<std::int16_t>(liberties + by);
      xored = static_cast<std::int16_t>(xored ^ liberty);
    }
  };

  SmallList<Point, 4> chains_beside(Point point) const;
  bool touches(Point point, Point head) const;
  void merge(Point first, Point second);
  void remove(Point head, Points* captured);

  int size_;
  Point ko_ = kNoPoint;
  Colour ko_colour_ = kEmpty;
  std::uint64_t hash_ = 0;
  Grid<Colour> colour_{};
  Grid<std::int16_t> head_{};  // kNoPoint where there is no stone.
  Grid<std::int16_t> next_{};  // The stones of a chain form a ring.
  Grid<Chain> chains_{};
};

}  // namespace alphago
