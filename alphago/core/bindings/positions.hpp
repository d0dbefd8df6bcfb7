// A Python list of positions, which are not copied.
#pragma once

#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "position.hpp"

namespace alphago {

using Positions = std::vector<const Position*>;

inline std::size_t common_size(const Positions& positions) {
  require(!positions.empty(), "there are no positions");
  for (const Position* position : positions) {
    require(position != nullptr && position->size() == positions[0]->size(),
            "the positions must have one board size");
  }
  return positions[0]->size();
}

}  // namespace alphago
