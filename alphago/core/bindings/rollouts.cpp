#include <nanobind/stl/shared_ptr.h>

#include "bindings/bindings.hpp"
#include "rollouts/rollout.hpp"

namespace alphago {
namespace {

Out<float> play_out(const std::shared_ptr<RolloutPolicy>& policy, const Positions& positions,
                    int count, std::uint64_t seed) {
  common_size(positions);
  require(count >= 0, "the number of rollouts cannot be negative");
  std::vector<float> leads;
  without_gil([&] {
    Rollout rollout(policy);
    Random random(seed);
    for (const Position* position : positions) {
      for (int i = 0; i < count; ++i) {
        rollout.start(*position);
        leads.push_back(static_cast<float>(rollout.finish(random)) - position->area_komi());
      }
    }
  });
  return to_numpy(std::move(leads), {positions.size(), static_cast<std::size_t>(count)});
}

Out<int> draw_after(const std::shared_ptr<RolloutPolicy>& policy, Position position,
                    const In<std::int16_t>& moves, int count, std::uint64_t seed) {
  Rollout rollout(policy);
  rollout.start(position);
  for (const int index : as_span(moves)) {
    const Point move = checked_point(index, position.size());
    require(position.is_legal(move), "a move is illegal");
    position.play(move);
    rollout.play(move);
  }
  Random random(seed);
  std::vector<int> counts(position.board().area() + 1);
  for (int i = 0; i < count; ++i) ++counts[slot_of(rollout.draw(random), position.size())];
  return to_numpy(std::move(counts));
}

}  // namespace

void bind_rollouts(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<RolloutPolicy>(module, "RolloutPolicy")
      .def(nb::init<const PatternPolicy&>(), "policy"_a);
  module.def("play_out", &play_out, "policy"_a, "positions"_a, "count"_a, "seed"_a);
  module.def("draw_after", &draw_after, "policy"_a, "position"_a, "moves"_a, "count"_a, "seed"_a);
}

}  // namespace alphago
