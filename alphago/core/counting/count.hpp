// Counting a board: an estimate of ownership, corrected by what can be known exactly.
#pragma once

#include "board/board.hpp"

namespace alphago {

enum class Status : std::int8_t { kNoStone, kAlive, kDead, kSeki };

// Owners are +1 for Black, -1 for White and 0 for nobody.
struct Count {
  Grid<Status> status{};
  Grid<std::int8_t> owners{};     // By area, once the dead stones are taken off.
  Grid<std::int8_t> sealed{};     // The same, once borders are closed and the dame filled.
  Grid<std::int8_t> territory{};  // The points of those that need no stone, and are in no seki.
};

// `ownership` where Benson's algorithm, or so many `nodes` of reading, know better.
Grid<float> read_life_and_death(const Board& board, Grid<float> ownership, int nodes);

// A chain is dead if its ownership is the opponent's.
Count count_board(const Board& board, const Grid<float>& ownership);

}  // namespace alphago
