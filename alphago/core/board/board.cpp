#include "board/board.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "board/random.hpp"

namespace alphago {
namespace {

constexpr auto kZobrist = [] {
  std::array<Grid<std::uint64_t>, 2> keys{};
  Random random(1);
  for (auto& grid : keys) {
    for (auto& key : grid) key = random.next();
  }
  return keys;
}();

constexpr std::array<int, 4> kCorners = {-kStride - 1, -kStride + 1, kStride - 1, kStride + 1};

}  // namespace

Board::Board(int size) : size_(size) {
  if (size < kMinSize || size > kMaxSize) {
    throw std::invalid_argument("the board size must be from 2 to 19, not " + std::to_string(size));
  }
  colour_.fill(kEdge);
  each_point([&](Point point) { colour_[point] = kEmpty; });
}

Point Board::any_liberty(Point stone) const {
  for (;; stone = next_[stone]) {
    for (const int side : kSides) {
      if (colour_[stone + side] == kEmpty) return stone + side;
    }
  }
}

bool Board::is_suicide(Point point, Colour colour) const {
  for (const int side : kSides) {
    const Colour there = colour_[point + side];
    if (there == kEmpty) return false;
    if (there != kEdge && (there == colour) == (liberties(point + side) > 1)) return false;
  }
  return true;
}

bool Board::is_eye(Point point, Colour colour) const {
  for (const int side : kSides) {
    const Colour there = colour_[point + side];
    if (there != kEdge && (there != colour || liberties(point + side) == 1)) return false;
  }
  int hostile = 0;
  bool on_edge = false;
  for (const int corner : kCorners) {
    hostile += colour_[point + corner] == opponent(colour) ? 1 : 0;
    on_edge |= colour_[point + corner] == kEdge;
  }
  return hostile < (on_edge ? 1 : 2);
}

MoveEffect Board::effect(Point point, Colour colour) const {
  MoveEffect effect;
  SmallList<Point, 4> joined;
  SmallList<Point, 4> taken;
  for (const Point head : chains_beside(point)) {
    if (colour_[head] == colour) {
      joined.push(head);
      effect.stones += chains_[head].stones;
    } else if (chains_[head].liberties == 1) {
      taken.push(head);
      effect.captured += chains_[head].stones;
    }
  }
  if (taken.empty() && joined.size() <= 1) {
    effect.liberties = joined.empty() ? 0 : chains_[joined[0]].liberties - 1;
    for (const int side : kSides) {
      if (colour_[point + side] != kEmpty) continue;
      if (joined.empty() || !touches(point + side, joined[0])) ++effect.liberties;
    }
    effect.liberties = std::min(effect.liberties, MoveEffect::kMostCounted);
    return effect;
  }
  effect.liberties = MoveEffect::kMostCounted;
  for (const Point head : joined) {
    if (chains_[head].liberties > MoveEffect::kMostCounted) return effect;
  }
  SmallList<Point, MoveEffect::kMostCounted> found;
  const auto look_around = [&](Point stone) {
    if (found.size() == MoveEffect::kMostCounted) return;
    for (const int side : kSides) {
      const Point beside = stone + side;
      const bool open = colour_[beside] == kEmpty || taken.contains(head_[beside]);
      if (open && beside != point) found.insert(beside);
    }
  };
  look_around(point);
  for (const Point head : joined) each_stone(head, look_around);
  effect.liberties = found.size();
  return effect;
}

std::uint64_t Board::hash_after(Point point, Colour colour) const {
  std::uint64_t hash = hash_ ^ kZobrist[colour][point];
  for (const Point head : chains_beside(point)) {
    if (colour_[head] == colour || chains_[head].liberties > 1) continue;
    each_stone(head, [&](Point stone) { hash ^= kZobrist[opponent(colour)][stone]; });
  }
  return hash;
}

void Board::play(Point point, Colour colour, Points* captured) {
  ko_ = kNoPoint;
  if (point == kPass) return;
  const auto beside = chains_beside(point);
  colour_[point] = colour;
  hash_ ^= kZobrist[colour][point];
  head_[point] = next_[point] = static_cast<std::int16_t>(point);
  chains_[point] = {.stones = 1};
  for (const int side : kSides) {
    if (colour_[point + side] == kEmpty) chains_[point].change(point + side, 1);
  }
  for (const Point head : beside) chains_[head].change(point, -1);

  int taken = 0;
  for (const Point head : beside) {
    if (colour_[head] == colour) {
      merge(head, head_[point]);
    } else if (chains_[head].liberties == 0) {
      taken += chains_[head].stones;
      remove(head, captured);
    }
  }
  if (taken == 1 && stones(point) == 1 && liberties(point) == 1) {
    ko_ = last_liberty(point);
    ko_colour_ = opponent(colour);
  }
}

Grid<std::int8_t> Board::owners() const {
  Grid<std::int8_t> owners{};
  Grid<bool> seen{};
  each_point([&](Point start) {
    if (colour_[start] != kEmpty) {
      owners[start] = static_cast<std::int8_t>(sign(colour_[start]));
      return;
    }
    if (seen[start]) return;
    seen[start] = true;
    SmallList<Point, kMaxArea> region;
    region.push(start);
    std::array<int, 4> borders{};
    for (int i = 0; i < region.size(); ++i) {
      for (const int side : kSides) {
        const Point beside = region[i] + side;
        borders[colour_[beside]] = 1;
        if (colour_[beside] != kEmpty || seen[beside]) continue;
        seen[beside] = true;
        region.push(beside);
      }
    }
    const auto owner = static_cast<std::int8_t>(borders[kBlack] - borders[kWhite]);
    for (const Point point : region) owners[point] = owner;
  });
  return owners;
}

int Board::area_difference() const {
  int total = 0;
  for (const std::int8_t owner : owners()) total += owner;
  return total;
}

SmallList<Point, 4> Board::chains_beside(Point point) const {
  const Point up = head_[point - kStride];
  const Point right = head_[point + 1];
  const Point down = head_[point + kStride];
  const Point left = head_[point - 1];
  SmallList<Point, 4> heads;
  heads.push_if(up != kNoPoint, up);
  heads.push_if((right != kNoPoint) & (right != up), right);
  heads.push_if((down != kNoPoint) & (down != up) & (down != right), down);
  heads.push_if((left != kNoPoint) & (left != up) & (left != right) & (left != down), left);
  return heads;
}

bool Board::touches(Point point, Point head) const {
  return (head_[point - kStride] == head) | (head_[point + 1] == head) |
         (head_[point + kStride] == head) | (head_[point - 1] == head);
}

// Moves the smaller chain into the larger stone by stone, so that no liberty is counted twice.
void Board::merge(Point first, Point second) {
  const bool first_is_larger = chains_[first].stones >= chains_[second].stones;
  const Point large = first_is_larger ? first : second;
  const Point small = first_is_larger ? second : first;
  Chain& chain = chains_[large];
  chain.stones = static_cast<std::int16_t>(chain.stones + chains_[small].stones);
  each_stone(small, [&](Point stone) {
    for (const int side : kSides) {
      const Point beside = stone + side;
      const int gained = (colour_[beside] == kEmpty) & !touches(beside, large);
      chain.change(beside * gained, gained);
    }
    head_[stone] = static_cast<std::int16_t>(large);
  });
  std::swap(next_[large], next_[small]);
}

void Board::remove(Point head, Points* captured) {
  const Colour colour = colour_[head];
  each_stone(head, [&](Point stone) {
    colour_[stone] = kEmpty;
    head_[stone] = kNoPoint;
    hash_ ^= kZobrist[colour][stone];
    if (captured != nullptr) captured->push(static_cast<std::int16_t>(stone));
  });
  each_stone(head, [&](Point stone) {
    for (const Point neighbour : chains_beside(stone)) chains_[neighbour].change(stone, 1);
  });
}

}  // namespace alphago
