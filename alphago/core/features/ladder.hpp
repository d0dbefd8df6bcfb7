// Ladder reading. The prey may extend or capture its way out, and the hunter may atari either way.
#pragma once

#include "board/position.hpp"

namespace alphago {

using Rescues = SmallList<Point, 16>;

// The legal moves that might save a chain in atari: its liberty, and captures of its neighbours.
Rescues rescues(const Board& board, Point prey);

// Whether the hunter, playing on one of the prey's two liberties, goes on to capture it.
bool captures_in_ladder(const Board& board, Point prey, Point move);

// Whether a legal move takes a chain out of atari, and no ladder then captures it.
bool escapes_ladder(const Board& board, Point prey, Point move);

using LadderMoves = SmallList<Point, 8>;

// The moves that run on in a long ladder that is lost, or go on chasing in one that fails. A short
// one may be a sacrifice, and a first atari a forcing move, so those are not among them.
LadderMoves futile_ladder_moves(const Position& position);

}  // namespace alphago
