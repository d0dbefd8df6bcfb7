// The features of the rollout policy p_π and the tree policy p_τ, each named by a 64-bit key.
//
// A key holds its family in the top byte. Patterns hold three bits for each cell, and are drawn as
// if Black were to move.
#pragma once

#include <algorithm>

#include "board/position.hpp"
#include "features/ladder.hpp"

namespace alphago {

using Key = std::uint64_t;

// A move has at most one feature of each family. The rollout policy sees those up to kResponse.
enum Family : std::uint8_t {
  kShape,          // The 3×3 around the move.
  kSaveAtari,      // It saves stones that the last move put in atari.
  kNeighbour,      // It touches the last move.
  kNakade,         // The shape just captured, as seen from the move inside it.
  kAnyResponse,    // Its response pattern is one that has a weight.
  kResponse,       // The diamond around the last move, and the move's place in it.
  kSelfAtari,      // It leaves its own chain in atari.
  kDistance,       // Manhattan, to the last move.
  kDistanceAfter,  // The same, to the move before.
  kDiamond,        // The 12 points around the move.
  kFamilies,
};

constexpr int kFamilyShift = 56;
constexpr Key make_key(Family family, Key payload = 0) {
  return Key{family + 1U} << kFamilyShift | payload;
}
constexpr Family family_of(Key key) { return static_cast<Family>((key >> kFamilyShift) - 1); }
constexpr Key payload_of(Key key) { return key & ((Key{1} << kFamilyShift) - 1); }

// The cells of a diamond as (row, column): the four sides, the four corners, the four far points.
constexpr int kCellBits = 3;
constexpr int kShapeCells = 8;
constexpr int kDiamondCells = 12;
constexpr std::array<int, kDiamondCells> kCellRows = {-1, 0, 1, 0, -1, -1, 1, 1, -2, 0, 2, 0};
constexpr std::array<int, kDiamondCells> kCellColumns = {0, 1, 0, -1, -1, 1, 1, -1, 0, 2, 0, -2};
constexpr int cell_offset(int cell) { return kCellRows[cell] * kStride + kCellColumns[cell]; }
constexpr int kCentreShift = kCellBits * kDiamondCells;
constexpr int kPlaceShift = kCentreShift + kCellBits;

// A cell is 0 if empty and 1 off the board. A stone is 2 × liberties (at most 3) + its colour.
using Cell = std::uint8_t;
constexpr Cell kEmptyCell = 0;
constexpr Cell kEdgeCell = 1;
inline Cell cell_at(const Board& board, Point point) {
  const Colour colour = board.at(point);
  if (!is_stone(colour)) return colour == kEmpty ? kEmptyCell : kEdgeCell;
  return static_cast<Cell>(2 * std::min(board.liberties(point), 3) + colour);
}

Grid<Cell> cells_of(const Board& board);

template <int Cells>
Key pattern_around(const Grid<Cell>& cells, Point centre) {
  Key pattern = 0;
#pragma GCC unroll 12
  for (int i = 0; i < Cells; ++i) pattern |= Key{cells[centre + cell_offset(i)]} << kCellBits * i;
  return pattern;
}

// Swaps the colours if White is to move.
constexpr Key seen_by(Colour colour, Key pattern) {
  constexpr Key kLowBits = 01111111111111;
  return colour == kBlack ? pattern : pattern ^ ((pattern >> 1 | pattern >> 2) & kLowBits);
}

// A response pattern without the move's place: the diamond and the stone in its centre.
inline Key response_context(const Grid<Cell>& cells, Point last, Colour colour) {
  return seen_by(colour,
                 pattern_around<kDiamondCells>(cells, last) | Key{cells[last]} << kCentreShift);
}

// Whether Black may play in the centre of a 3×3 shape without filling an eye, ko aside.
bool is_sensible_shape(Key shape);

constexpr bool is_nakade_size(int stones) { return stones >= 3 && stones <= 6; }
Key nakade_key(const Points& captured, Point move);
Rescues saving_moves(const Board& board, Point last, Colour colour);

// A key under a symmetry, and the least of its eight images, which names them all.
Key turned(Key key, int symmetry);
Key canonical(Key key);

// The features of the moves of one position, found from scratch.
class MoveFeatures {
 public:
  explicit MoveFeatures(const Position& position);
  // By family, with 0 where the move has none.
  std::array<Key, kFamilies> of(Point move) const;

 private:
  const Position& position_;
  Grid<Cell> cells_;
  Rescues saving_;
};

}  // namespace alphago
