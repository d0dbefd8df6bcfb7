#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/variant.h>

#include <limits>

#include "bindings/bindings.hpp"
#include "search/batch.hpp"

namespace alphago {
namespace {

using nb::literals::operator""_a;
using Trees = std::vector<std::shared_ptr<Tree>>;

template <typename Rule>
void bind_rule(nb::module_& module) {
  const auto bind = [&](auto... names) {
    nb::class_<Rule>(module, Rule::kName)
        .def(nb::init<decltype(static_cast<void>(names), 0.0F)...>(), nb::arg(names)...);
  };
  std::apply(bind, Rule::kConstants);
}

void bind_settings(nb::module_& module) {
  [&]<typename... Rules>(std::variant<Rules...>) { (bind_rule<Rules>(module), ...); }(Selection{});
  nb::class_<SearchSettings>(module, "SearchSettings")
      .def(nb::init<Selection, float, int, int, float, float, float, float, bool, bool,
                    std::size_t>(),
           "selection"_a, nb::kw_only(), "mix"_a, "n_vl"_a, "n_thr"_a, "beta"_a, "replies"_a,
           "lcb"_a, "score_utility"_a, "ladders"_a, "network_priors"_a, "max_bytes"_a);
}

void bind_reports(nb::module_& module) {
  nb::class_<MoveReport>(module, "MoveReport")
      .def_ro("move", &MoveReport::move)
      .def_ro("visits", &MoveReport::visits)
      .def_ro("prior", &MoveReport::prior)
      .def_ro("q", &MoveReport::q)
      .def_ro("error", &MoveReport::error)
      .def_ro("lead", &MoveReport::lead)
      .def_ro("value", &MoveReport::value)
      .def_ro("rollout", &MoveReport::rollout)
      .def_ro("line", &MoveReport::line);
  nb::class_<RootReport>(module, "RootReport")
      .def_ro("visits", &RootReport::visits)
      .def_ro("q", &RootReport::q)
      .def_ro("value", &RootReport::value)
      .def_ro("rollout", &RootReport::rollout)
      .def_ro("lead", &RootReport::lead)
      .def_ro("moves", &RootReport::moves);
}

std::vector<Point> points_in(const Tree& tree, std::vector<int> indices) {
  for (int& index : indices) index = checked_point(index, tree.position().size());
  return indices;
}

void bind_tree(nb::module_& module) {
  nb::class_<Tree>(module, "Tree")
      .def(nb::init<Position, const SearchSettings&, std::shared_ptr<PatternPolicy>,
                    std::shared_ptr<RolloutPolicy>, std::uint64_t>(),
           "position"_a, "settings"_a, "tree_policy"_a.none() = nb::none(),
           "rollout_policy"_a.none() = nb::none(), "seed"_a = 0)
      .def(
          "plan",
          [](Tree& self, int visits, float noise, int gumbel_moves, float gumbel_scale) {
            require(noise >= 0 && noise <= 1, "the noise must be from 0 to 1");
            self.plan({visits, noise, gumbel_moves, gumbel_scale});
          },
          "visits"_a, "noise"_a = 0.0F, "gumbel_moves"_a = 0, "gumbel_scale"_a = 1.0F)
      .def(
          "advance",
          [](Tree& self, int index) { self.advance(checked_point(index, self.position().size())); },
          "point"_a)
      .def(
          "bar",
          [](Tree& self, const std::vector<int>& moves) { self.bar(points_in(self, moves)); },
          "points"_a)
      .def(
          "avoid",
          [](Tree& self, int colour, const std::vector<int>& moves, int depth) {
            self.avoid(colour_from_sign(colour), points_in(self, moves), depth);
          },
          "colour"_a, "points"_a, "depth"_a)
      .def("position", [](const Tree& self) { return self.position(); })
      .def_prop_ro("remaining", &Tree::remaining)
      .def_prop_ro("bytes", &Tree::bytes)
      .def(
          "report",
          [](const Tree& self, int line_length, const std::vector<int>& path) {
            return self.report(line_length, points_in(self, path));
          },
          "line_length"_a = 0, "path"_a = std::vector<int>())
      .def("best_move",
           [](const Tree& self) { return index_of(self.best_move(), self.position().size()); })
      .def("priors", [](const Tree& self) { return to_numpy(self.priors()); })
      .def("policy_target", [](const Tree& self) { return to_numpy(self.policy_target()); });
}

int gather(Batch& batch, const Trees& trees, int leaves, int visits) {
  for (const auto& tree : trees) require(tree != nullptr, "None is not a tree");
  const nb::gil_scoped_release released;
  int made = 0;
  for (const auto& tree : trees) made += batch.gather(tree, leaves, visits);
  return made;
}

void answer(Batch& batch, const In<float, 2>& logits, const In<float>& values,
            const In<float>& leads, const std::optional<In<float>>& rollouts,
            const std::optional<In<float>>& rollout_leads) {
  const auto any = [](const auto& array) {
    return array ? as_span(*array) : std::span<const float>();
  };
  batch.answer(
      {as_span(logits), as_span(values), as_span(leads), any(rollouts), any(rollout_leads)});
}

void bind_batch(nb::module_& module) {
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<bool>(), "remote_rollouts"_a = false)
      .def("gather", &gather, "trees"_a, "leaves"_a, "visits"_a = std::numeric_limits<int>::max())
      .def("answer", &answer, "logits"_a, "values"_a, "leads"_a, "rollouts"_a = nb::none(),
           "rollout_leads"_a = nb::none())
      .def("abandon", &Batch::abandon)
      .def("__len__", &Batch::waiting)
      .def("planes",
           [](const Batch& self) {
             const std::size_t size = self.size();
             return to_numpy(self.planes(), {self.komi().size(), size, size});
           })
      .def("komi", [](const Batch& self) { return to_numpy(self.komi()); })
      .def("lines", [](const Batch& self) {
        nb::list lines;
        for (const auto& line : self.lines()) lines.append(to_numpy(line));
        return lines;
      });
}

}  // namespace

void bind_search(nb::module_& module) {
  bind_settings(module);
  bind_reports(module);
  bind_tree(module);
  bind_batch(module);
}

}  // namespace alphago
