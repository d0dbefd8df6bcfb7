// Benson's algorithm: the chains that live even if their owner passes for ever.
#pragma once

#include "board/board.hpp"

namespace alphago {

// Those chains of `colour`, and the regions that are vital to them. Only regions that hold one of
// `starts` are looked at.
Grid<bool> pass_alive(const Board& board, Colour colour, const Points& starts);

}  // namespace alphago
