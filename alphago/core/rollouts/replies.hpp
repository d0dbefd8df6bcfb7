// The replies that the tree prefers, for rollouts to copy: the paper's generalised last good reply.
#pragma once

#include <atomic>

#include "board/random.hpp"
#include "features/patterns.hpp"

namespace alphago {

// A reply is remembered with the 3×3 shapes around itself and around the move that it answers.
// Threads share the table without a lock: each entry is one word, and losing one does no harm.
class Replies {
 public:
  void remember(const Board& board, Point last, Point reply, Colour colour) {
    const Key answered = shape_around(board, last);
    entries_[slot(last, answered, colour)].store(pack(answered, shape_around(board, reply), reply),
                                                 std::memory_order_relaxed);
  }

  // The remembered reply if both shapes match, or else kNoPoint.
  Point recall(const Grid<Cell>& cells, Point last, Colour colour) const {
    const Key answered = pattern_around<kShapeCells>(cells, last);
    const Key entry = entries_[slot(last, answered, colour)].load(std::memory_order_relaxed);
    if (entry == 0) return kNoPoint;
    const auto reply = static_cast<Point>(entry >> 2 * kShapeBits);
    const bool matches = entry == pack(answered, pattern_around<kShapeCells>(cells, reply), reply);
    return matches ? reply : kNoPoint;
  }

 private:
  static constexpr int kShapeBits = kCellBits * kShapeCells;
  static constexpr int kSlotBits = 12;

  static Key shape_around(const Board& board, Point centre) {
    Key shape = 0;
    for (int i = 0; i < kShapeCells; ++i) {
      shape |= Key{cell_at(board, centre + cell_offset(i))} << kCellBits * i;
    }
    return shape;
  }
  static Key pack(Key answered, Key shape, Point reply) {
    return (static_cast<Key>(reply) << kShapeBits | shape) << kShapeBits | answered;
  }
  static std::size_t slot(Point last, Key answered, Colour colour) {
    return ((answered * kGrid + last) * 2 + colour) * kGoldenRatio >> (64 - kSlotBits);
  }

  std::array<std::atomic<Key>, 1 << kSlotBits> entries_{};
};

}  // namespace alphago
