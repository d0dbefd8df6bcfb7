#include "counting/benson.hpp"

#include <vector>

#include "counting/regions.hpp"

namespace alphago {
namespace {

struct Region {
  Points points;
  SmallList<Point, 4> vital_to;  // The chains that have all of its empty points as liberties.
};

SmallList<Point, 4> touching_every_liberty(const Board& board, const Points& points,
                                           Colour colour) {
  SmallList<Point, 4> chains;
  bool is_first = true;
  for (const Point point : points) {
    if (board.at(point) != kEmpty) continue;
    SmallList<Point, 4> still;
    for (const int side : kSides) {
      const Point head = board.head(point + side);
      if (board.at(point + side) == colour && (is_first || chains.contains(head)))
        still.insert(head);
    }
    chains = still;
    is_first = false;
    if (chains.empty()) break;
  }
  return chains;
}

}  // namespace

Grid<bool> pass_alive(const Board& board, Colour colour, const Points& starts) {
  const auto is_inside = [&](Point point) { return board.at(point) != colour; };
  std::vector<Region> regions;
  Grid<bool> seen{};
  for (const Point start : starts) {
    if (seen[start] || !is_inside(start)) continue;
    const Points points = region_at(board, start, seen, is_inside);
    const auto chains = touching_every_liberty(board, points, colour);
    if (!chains.empty()) regions.push_back({points, chains});
  }

  // A chain needs two vital regions, and a region counts only while all of its chains do.
  Grid<std::int16_t> eyes{};
  const auto is_doomed = [&](Point p) { return board.at(p) == colour && eyes[board.head(p)] < 2; };
  const auto is_breached = [&](const Region& region) {
    return std::ranges::any_of(region.points, [&](Point p) { return is_beside(p, is_doomed); });
  };
  for (bool has_changed = true; has_changed;
       has_changed = std::erase_if(regions, is_breached) > 0) {
    eyes = {};
    for (const Region& region : regions) {
      for (const Point chain : region.vital_to) ++eyes[chain];
    }
  }

  Grid<bool> alive{};
  for (const Region& region : regions) {
    for (const Point point : region.points) alive[point] = true;
    for (const Point chain : region.vital_to) {
      if (!alive[chain]) board.each_stone(chain, [&](Point stone) { alive[stone] = true; });
    }
  }
  return alive;
}

}  // namespace alphago
