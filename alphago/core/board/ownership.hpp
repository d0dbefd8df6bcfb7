// Who owns each point and which stones are dead, by playouts that need no trained weights.
#pragma once

#include "board/board.hpp"

namespace alphago {

enum class Status : std::int8_t { kNoStone, kAlive, kDead, kSeki };

struct Count {
  Grid<float> ownership{};  // The mean over the playouts, from -1 for White to +1 for Black.
  Grid<Status> status{};
  Grid<std::int8_t> owners{};  // By area, once the dead stones are taken off.
};

// Each side moves first in half of the playouts, so the count does not depend on whose turn it is.
Count count_board(const Board& board, int playouts, std::uint64_t seed);

}  // namespace alphago
