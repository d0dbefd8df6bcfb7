#include "features/patterns.hpp"

#include <cstdlib>

namespace alphago {
namespace {

constexpr int kFarthest = 17;
constexpr int kNakadeReach = 3;
constexpr int kNakadeWidth = 2 * kNakadeReach + 1;
constexpr Key kCellMask = 7;

// The cell at an offset from a diamond's centre, or kDiamondCells if there is none.
constexpr int cell_of(int row, int column) {
  int cell = 0;
  while (cell < kDiamondCells && (kCellRows[cell] != row || kCellColumns[cell] != column)) ++cell;
  return cell;
}

constexpr auto kCellImages = [] {
  std::array<std::array<int, kDiamondCells>, kSymmetries> images{};
  for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
    for (int cell = 0; cell < kDiamondCells; ++cell) {
      const auto [row, column] = transform(kCellRows[cell], kCellColumns[cell], symmetry, 0);
      images[symmetry][cell] = cell_of(row, column);
    }
  }
  return images;
}();

constexpr int cell_in(Key pattern, int cell) {
  return static_cast<int>(pattern >> kCellBits * cell & kCellMask);
}

Key turned_cells(Key pattern, int symmetry) {
  Key image = pattern & kCellMask << kCentreShift;
  for (int cell = 0; cell < kDiamondCells; ++cell) {
    image |= static_cast<Key>(cell_in(pattern, cell)) << kCellBits * kCellImages[symmetry][cell];
  }
  return image;
}

Key turned_nakade(Key shape, int symmetry) {
  Key image = 0;
  for (int i = 0; i < kNakadeWidth * kNakadeWidth; ++i) {
    const auto [row, column] =
        transform(i / kNakadeWidth, i % kNakadeWidth, symmetry, kNakadeWidth - 1);
    image |= (shape >> i & 1) << (row * kNakadeWidth + column);
  }
  return image;
}

int distance(Point a, Point b) {
  return std::abs(row_of(a) - row_of(b)) + std::abs(column_of(a) - column_of(b));
}

}  // namespace

Grid<Cell> cells_of(const Board& board) {
  Grid<Cell> cells;
  cells.fill(kEdgeCell);
  board.each_point([&](Point point) { cells[point] = cell_at(board, point); });
  return cells;
}

bool is_sensible_shape(Key shape) {
  std::array<int, 8> sides{};
  int hostile = 0;
  for (int i = 0; i < 4; ++i) {
    ++sides[cell_in(shape, i)];
    const int corner = cell_in(shape, 4 + i);
    hostile += corner > kEdgeCell && corner % 2 == kWhite;
  }
  const int own_and_safe = sides[2 * 2 + kBlack] + sides[2 * 3 + kBlack];
  if (own_and_safe + sides[kEdgeCell] == 4 && own_and_safe > 0) {
    return hostile >= (sides[kEdgeCell] > 0 ? 1 : 2);
  }
  return sides[kEmptyCell] + own_and_safe + sides[2 * 1 + kWhite] > 0;
}

Key nakade_key(const Points& captured, Point move) {
  Key shape = 0;
  for (const Point stone : captured) {
    const int row = row_of(stone) - row_of(move);
    const int column = column_of(stone) - column_of(move);
    if (std::abs(row) > kNakadeReach || std::abs(column) > kNakadeReach) continue;
    shape |= Key{1} << ((row + kNakadeReach) * kNakadeWidth + column + kNakadeReach);
  }
  return make_key(kNakade, shape);
}

Rescues saving_moves(const Board& board, Point last, Colour colour) {
  Rescues moves;
  for (const int side : kSides) {
    const Point stone = last + side;
    if (board.at(stone) != colour || board.liberties(stone) > 1) continue;
    for (const Point move : rescues(board, stone)) {
      const bool extends = move == board.last_liberty(stone);
      if (!extends || board.effect(move, colour).liberties > 1) moves.insert(move);
    }
  }
  return moves;
}

Key turned(Key key, int symmetry) {
  const Key payload = payload_of(key);
  const auto& images = kCellImages[symmetry];
  switch (const Family family = family_of(key)) {
    case kShape:
    case kDiamond:
      return make_key(family, turned_cells(payload, symmetry));
    case kResponse: {
      const Key place = images[(payload >> kPlaceShift) % kDiamondCells];
      return make_key(family, turned_cells(payload, symmetry) | place << kPlaceShift);
    }
    case kNeighbour:
      return make_key(family, images[payload % kShapeCells]);
    case kNakade:
      return make_key(family, turned_nakade(payload, symmetry));
    default:
      return key;
  }
}

Key canonical(Key key) {
  Key least = key;
  for (int symmetry = 1; symmetry < kSymmetries; ++symmetry) {
    least = std::min(least, turned(key, symmetry));
  }
  return least;
}

MoveFeatures::MoveFeatures(const Position& position)
    : position_(position), cells_(cells_of(position.board())) {
  if (position.last_move() > kPass) {
    saving_ = saving_moves(position.board(), position.last_move(), position.to_play());
  }
}

std::array<Key, kFamilies> MoveFeatures::of(Point move) const {
  std::array<Key, kFamilies> keys{};
  const auto add = [&](Family family, Key payload = 0) {
    keys[family] = make_key(family, payload);
  };
  const Colour colour = position_.to_play();
  add(kShape, seen_by(colour, pattern_around<kShapeCells>(cells_, move)));
  add(kDiamond, seen_by(colour, pattern_around<kDiamondCells>(cells_, move)));
  if (saving_.contains(move)) add(kSaveAtari);
  if (position_.board().effect(move, colour).liberties == 1) add(kSelfAtari);

  const Points& captured = position_.last_captured();
  if (is_nakade_size(captured.size()) && captured.contains(static_cast<std::int16_t>(move))) {
    keys[kNakade] = nakade_key(captured, move);
  }
  if (const Point before = position_.move_before_last(); before > kPass) {
    add(kDistanceAfter, std::min(distance(move, before), kFarthest));
  }
  if (const Point last = position_.last_move(); last > kPass) {
    add(kDistance, std::min(distance(move, last), kFarthest));
    if (distance(move, last) <= 2) {
      const Key place = cell_of(row_of(move) - row_of(last), column_of(move) - column_of(last));
      if (place < kShapeCells) add(kNeighbour, place);
      add(kAnyResponse);
      add(kResponse, response_context(cells_, last, colour) | place << kPlaceShift);
    }
  }
  return keys;
}

}  // namespace alphago
