// What players do between their last move and the count: fill the neutral points, and protect the
// cuts that this exposes. A protective move inside a territory costs a point of it.
#pragma once

#include "board/board.hpp"

namespace alphago {

struct Filled {
  Board board;
  Grid<bool> is_shared{};  // The liberties of a seki, which neither side can fill.
};

// `claims` says whose each point is: +1, -1, or 0 for the neutral ones.
Filled fill_dame(const Board& board, const Grid<bool>& lives, const Grid<std::int8_t>& claims);

}  // namespace alphago
