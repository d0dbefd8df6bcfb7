#include "bindings/bindings.hpp"
#include "counting/count.hpp"
#include "counting/playouts.hpp"

namespace alphago {
namespace {

Grid<float> on_the_grid(const Board& board, const In<float, 2>& array) {
  require(std::cmp_equal(array.shape(0), board.size()) && array.shape(1) == array.shape(0),
          "the ownership does not fit the board");
  Grid<float> grid{};
  board.each_point([&](Point point) { grid[point] = array(row_of(point), column_of(point)); });
  return grid;
}

Out<float> by_playouts(const Position& position, int playouts, std::uint64_t seed) {
  require(playouts > 0, "a count needs at least one playout");
  const Board board = position.board();
  return board_array<float>(
      board, without_gil([&] { return ownership_by_playouts(board, playouts, seed); }));
}

Out<float> read(const Position& position, const In<float, 2>& ownership, int nodes) {
  const Board board = position.board();
  const Grid<float> estimate = on_the_grid(board, ownership);
  return board_array<float>(
      board, without_gil([&] { return read_life_and_death(board, estimate, nodes); }));
}

nb::tuple count_position(const Position& position, const In<float, 2>& ownership) {
  const Board board = position.board();
  const Grid<float> estimate = on_the_grid(board, ownership);
  const Count count = without_gil([&] { return count_board(board, estimate); });
  return nb::make_tuple(board_array(board, count.status), board_array(board, count.owners),
                        board_array(board, count.sealed), board_array(board, count.territory));
}

}  // namespace

void bind_counting(nb::module_& module) {
  using nb::literals::operator""_a;
  module.def("ownership_by_playouts", &by_playouts, "position"_a, "playouts"_a, "seed"_a);
  module.def("read_life_and_death", &read, "position"_a, "ownership"_a, "nodes"_a);
  module.def("count_position", &count_position, "position"_a, "ownership"_a);
}

}  // namespace alphago
