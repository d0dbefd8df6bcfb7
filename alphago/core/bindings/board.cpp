#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <optional>
#include <string>

#include "bindings/bindings.hpp"
#include "board/random.hpp"

namespace alphago {
namespace {

Out<std::int8_t> stones(const Position& position) {
  const Board& board = position.board();
  Grid<int> signs{};
  board.each_point([&](Point p) { signs[p] = is_stone(board.at(p)) ? sign(board.at(p)) : 0; });
  return board_array(board, signs);
}

std::optional<std::string> objection(const Position& position, int index, int colour) {
  const Point point = checked_point(index, position.size());
  const Legality legality = position.legality_of(point, colour_from_sign(colour));
  if (legality == Legality::kLegal) return std::nullopt;
  return describe(legality);
}

void play(Position& position, int index, int colour, bool superko) {
  const Point point = checked_point(index, position.size());
  const Legality legality = position.legality_of(point, colour_from_sign(colour));
  require(legality == Legality::kLegal || (legality == Legality::kSuperko && !superko),
          describe(legality));
  position.play(point, colour_from_sign(colour));
}

void replay(Position& position, const In<std::int16_t, 2>& moves, int setup) {
  require(moves.shape(1) == 2, "a move is a colour and a point");
  for (std::size_t i = 0; i < moves.shape(0); ++i) {
    const Point point = checked_point(moves(i, 1), position.size());
    const Action action = action_of(point, colour_from_sign(moves(i, 0)), position.size());
    position.replay({&action, 1}, std::cmp_less(i, setup));
  }
}

Out<std::int16_t> sensible_moves(const Position& position) {
  std::vector<std::int16_t> indices;
  for (const Point point : position.sensible_moves()) {
    indices.push_back(static_cast<std::int16_t>(index_of(point, position.size())));
  }
  return to_numpy(std::move(indices));
}

int random_move(const Position& position, std::uint64_t seed) {
  const Points moves = position.sensible_moves();
  if (moves.empty()) return kPassIndex;
  return index_of(moves[static_cast<int>(Random(seed).below(moves.size()))], position.size());
}

}  // namespace

void bind_board(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<Position>(module, "Position")
      .def(nb::init<int, float>(), "size"_a, "komi"_a = 0.0F)
      .def("copy", [](const Position& self) { return self; })
      .def_prop_ro("size", &Position::size)
      .def_prop_rw("komi", &Position::komi, &Position::set_komi)
      .def_prop_rw("by_territory", &Position::by_territory, &Position::set_by_territory)
      .def_prop_rw(
          "to_play", [](const Position& self) { return sign(self.to_play()); },
          [](Position& self, int colour) { self.set_to_play(colour_from_sign(colour)); })
      .def_prop_ro("moves", &Position::moves)
      .def_prop_ro("passes", &Position::passes)
      .def_prop_ro("is_over", &Position::is_over)
      .def_prop_ro("hash", [](const Position& self) { return self.board().hash(); })
      .def_prop_ro("last_captured",
                   [](const Position& self) { return self.last_captured().size(); })
      .def("stones", &stones)
      .def("owners",
           [](const Position& self) { return board_array(self.board(), self.board().owners()); })
      .def("score", &Position::score)
      .def("objection", &objection, "point"_a, "colour"_a)
      .def("sensible_moves", &sensible_moves)
      .def("random_move", &random_move, "seed"_a)
      .def("play", &play, "point"_a, "colour"_a, "superko"_a = true)
      .def(
          "place",
          [](Position& self, int index, int colour) {
            self.place(checked_point(index, self.size()), colour_from_sign(colour));
          },
          "point"_a, "colour"_a)
      .def("replay", &replay, "moves"_a, "setup"_a = 0);
  module.def(
      "longest_game", [](int size) { return Position::longest_game(Board(size).size()); },
      "size"_a);
}

}  // namespace alphago
