// Ladder reading. The prey may extend or capture its way out, and the hunter may atari either way.
#pragma once

#include "board/board.hpp"

namespace alphago {

using Rescues = SmallList<Point, 16>;

// The legal moves that might save a chain in atari: its liberty, and captures of its neighbours.
Rescues rescues(const Board& board, Point prey);

// Whether the hunter, playing on one of the prey's two liberties, goes on to capture it.
bool captures_in_ladder(const Board& board, Point prey, Point move);

// Whether a legal move takes a chain out of atari, and no ladder then captures it.
bool escapes_ladder(const Board& board, Point prey, Point move);

}  // namespace alphago
