// Points, colours and the eight symmetries.
//
// Every board lies in one corner of the same padded grid, so a neighbour is a constant offset
// whatever the size. Python sees only dense indices, row * size + column, counted from the top
// left.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace alphago {

using Point = int;

constexpr int kMinSize = 2;
constexpr int kMaxSize = 19;
constexpr int kMaxArea = kMaxSize * kMaxSize;
constexpr int kMargin = 2;  // The widest pattern reaches two points past the edge.
constexpr int kStride = kMaxSize + kMargin;
constexpr int kGrid = 496;  // 23 rows and a margin, rounded up to a multiple of 16.
constexpr int kSymmetries = 8;

constexpr Point kNoPoint = 0;
constexpr Point kPass = 1;
constexpr int kPassIndex = -1;

constexpr std::array<int, 4> kSides = {-kStride, 1, kStride, -1};

template <typename T>
using Grid = std::array<T, kGrid>;

enum Colour : std::uint8_t { kBlack, kWhite, kEmpty, kEdge };

constexpr bool is_stone(Colour colour) { return colour <= kWhite; }
constexpr Colour opponent(Colour colour) { return colour == kBlack ? kWhite : kBlack; }
constexpr int sign(Colour colour) { return colour == kBlack ? 1 : -1; }

constexpr Point point_at(int row, int column) {
  return (row + kMargin) * kStride + column + kMargin;
}
constexpr int row_of(Point point) { return (point - kMargin) / kStride - kMargin; }
constexpr int column_of(Point point) { return (point - kMargin) % kStride; }

constexpr int index_of(Point point, int size) {
  return point == kPass ? kPassIndex : row_of(point) * size + column_of(point);
}
constexpr Point point_of(int index, int size) {
  return index == kPassIndex ? kPass : point_at(index / size, index % size);
}

// Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then transposes. `last` is the largest
// coordinate: size - 1 on a board, and 0 for offsets from a centre.
constexpr std::pair<int, int> transform(int row, int column, int symmetry, int last) {
  if ((symmetry & 1) != 0) column = last - column;
  if ((symmetry & 2) != 0) row = last - row;
  return (symmetry & 4) != 0 ? std::pair{column, row} : std::pair{row, column};
}

// Where a point lands, as a dense index, under a symmetry. Pass is the index after the last point.
constexpr int slot_of(Point point, int size, int symmetry = 0) {
  if (point == kPass) return size * size;
  const auto [row, column] = transform(row_of(point), column_of(point), symmetry, size - 1);
  return row * size + column;
}

}  // namespace alphago
