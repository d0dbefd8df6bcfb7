#include <nanobind/stl/shared_ptr.h>

#include "bindings/bindings.hpp"
#include "games/policy_game.hpp"
#include "games/search_game.hpp"

namespace alphago {
namespace {

using nb::literals::operator""_a;

void bind_policy_game(nb::module_& module) {
  nb::class_<PolicyGame, SelfPlayGame>(module, "PolicyGame")
      .def(
          "__init__",
          [](PolicyGame* self, const Position& start, const In<std::int8_t>& turns,
             std::uint64_t seed, bool is_greedy) {
            new (self)
                PolicyGame(start, {turns.data(), turns.data() + turns.size()}, seed, is_greedy);
          },
          "start"_a, "turns"_a, "seed"_a, "is_greedy"_a = false)
      .def("values", [](const PolicyGame& self) { return to_numpy(self.values()); })
      .def("leads", [](const PolicyGame& self) { return to_numpy(self.leads()); })
      .def("symmetries", [](const PolicyGame& self) { return to_numpy(self.symmetries()); })
      .def("chances", [](const PolicyGame& self) { return to_numpy(self.chances()); });
}

void bind_search_game(nb::module_& module) {
  nb::class_<Plan>(module, "Plan")
      .def(nb::init<int, float, int, float>(), "visits"_a, "noise"_a = 0.0F, "gumbel_moves"_a = 0,
           "gumbel_scale"_a = 1.0F);
  nb::class_<SearchRecipe>(module, "SearchRecipe")
      .def(nb::init<Plan, Plan, float, int, float, float, int>(), "full"_a, "brief"_a,
           nb::kw_only(), "full_share"_a, "opening_moves"_a, "resign"_a, "play_on"_a, "focus"_a);
  nb::class_<SearchGame, SelfPlayGame>(module, "SearchGame")
      .def(nb::init<Position, std::shared_ptr<Tree>, const SearchRecipe&, std::uint64_t>(),
           "start"_a, "model"_a, "recipe"_a, "seed"_a)
      .def("plies", [](const SearchGame& self) { return to_numpy(self.plies()); })
      .def("targets", [](const SearchGame& self) { return to_numpy(self.targets()); })
      .def("root_values", [](const SearchGame& self) { return to_numpy(self.root_values()); })
      .def_prop_ro("would_resign", &SearchGame::would_resign);
}

nb::tuple inputs(const InStep& games) {
  const Batch& batch = games.batch();
  const std::size_t size = batch.size();
  return nb::make_tuple(
      to_numpy(without_gil([&] { return batch.planes(); }), {batch.komi().size(), size, size}),
      to_numpy(batch.komi()));
}

}  // namespace

void bind_games(nb::module_& module) {
  nb::class_<SelfPlayGame>(module, "SelfPlayGame")
      .def("position", [](const SelfPlayGame& self) { return self.position(); })
      .def("actions", [](const SelfPlayGame& self) { return to_numpy(self.actions()); });
  bind_policy_game(module);
  bind_search_game(module);
  nb::class_<InStep>(module, "InStep")
      .def(nb::init<std::vector<std::shared_ptr<SelfPlayGame>>, int>(), "games"_a, "slots"_a)
      .def("add", &InStep::add, "game"_a)
      .def("ended", &InStep::ended)
      .def("gather", &InStep::gather, nb::call_guard<nb::gil_scoped_release>())
      .def("inputs", &inputs)
      .def(
          "answer",
          [](InStep& self, const In<float, 2>& logits, const In<float>& values,
             const In<float>& leads) {
            without_gil(
                [&] { self.answer({as_span(logits), as_span(values), as_span(leads), {}, {}}); });
          },
          "logits"_a, "values"_a, "leads"_a);
}

}  // namespace alphago
