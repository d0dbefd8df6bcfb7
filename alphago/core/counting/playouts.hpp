// Who owns each point, by playouts that need no trained weights.
#pragma once

#include "board/board.hpp"

namespace alphago {

// The mean over the playouts, from -1 for White to +1 for Black. Each side moves first in half of
// them, so it does not depend on whose turn it is.
Grid<float> ownership_by_playouts(const Board& board, int playouts, std::uint64_t seed);

}  // namespace alphago
