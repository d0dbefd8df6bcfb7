// Exact reading of a group that is shut into a small space.
#pragma once

#include <optional>

#include "board/board.hpp"

namespace alphago {

// Whether best play within the walls around `chain` captures it, if `first` begins. Walls are the
// opponent's stones that `lives`. No answer if the space is too large, or `nodes` run out.
// `held` is the estimate that the chain lives, from -1 to 1, for lines that leave the space.
//
// There are no ko threats: a ko is retaken only after a pass, as in the Japanese rules' test of
// life and death. That is why bent four in the corner is dead.
std::optional<bool> is_captured(const Board& board, Point chain, Colour first, float held,
                                const Grid<bool>& lives, int& nodes);

}  // namespace alphago
