#include "ownership.hpp"

#include "bindings.hpp"
#include "position.hpp"

namespace alphago {
namespace {

template <typename T, typename Value>
Out<T> board_array(const Board& board, const Grid<Value>& grid) {
  std::vector<T> values;
  board.each_point([&](Point point) { values.push_back(static_cast<T>(grid[point])); });
  const auto size = static_cast<std::size_t>(board.size());
  return to_numpy(std::move(values), {size, size});
}

nb::tuple count_position(const Position& position, int playouts, std::uint64_t seed) {
  require(playouts > 0, "a count needs at least one playout");
  const Board board = position.board();
  const Count count = without_gil([&] { return count_board(board, playouts, seed); });
  return nb::make_tuple(board_array<float>(board, count.ownership),
                        board_array<std::int8_t>(board, count.status),
                        board_array<std::int8_t>(board, count.owners));
}

}  // namespace

void bind_ownership(nb::module_& module) {
  using nb::literals::operator""_a;
  module.def("count_position", &count_position, "position"_a, "playouts"_a, "seed"_a);
}

}  // namespace alphago
