// Connected sets of points.
#pragma once

#include <algorithm>

#include "board/board.hpp"

namespace alphago {

// The points that `start` reaches through those that are `inside`. They are marked as `seen`.
template <typename Inside>
Points region_at(const Board& board, Point start, Grid<bool>& seen, Inside inside) {
  Points region;
  region.push(static_cast<std::int16_t>(start));
  seen[start] = true;
  for (int i = 0; i < region.size(); ++i) {
    for (const int side : kSides) {
      const Point next = region[i] + side;
      if (seen[next] || board.at(next) == kEdge || !inside(next)) continue;
      seen[next] = true;
      region.push(static_cast<std::int16_t>(next));
    }
  }
  return region;
}

template <typename Test>
bool is_beside(Point point, Test test) {
  return std::ranges::any_of(kSides, [&](int side) { return test(point + side); });
}

// The heads of all the chains.
inline Points chains_of(const Board& board) {
  Points heads;
  board.each_point([&](Point point) {
    if (board.head(point) == point) heads.push(static_cast<std::int16_t>(point));
  });
  return heads;
}

// The points beside a chain that hold `wanted`.
inline Points around(const Board& board, Point chain, Colour wanted) {
  Points found;
  board.each_stone(chain, [&](Point stone) {
    for (const int side : kSides) {
      if (board.at(stone + side) == wanted) found.insert(static_cast<std::int16_t>(stone + side));
    }
  });
  return found;
}

}  // namespace alphago
