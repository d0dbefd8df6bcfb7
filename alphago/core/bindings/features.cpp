// Planes and pattern features, for many positions in one call.
#include <nanobind/stl/pair.h>

#include <cmath>

#include "bindings/bindings.hpp"
#include "features/ladder.hpp"
#include "features/pattern_policy.hpp"
#include "features/planes.hpp"

namespace alphago {
namespace {

std::vector<Position> replay_many(int size, const In<Action>& actions,
                                  const In<std::int64_t>& starts, const In<std::int32_t>& setup,
                                  const In<std::int32_t>& plies, const In<float>& komi) {
  const std::size_t count = starts.size();
  require(setup.size() == count && plies.size() == count && komi.size() == count,
          "the arrays differ in length");
  const nb::gil_scoped_release released;
  std::vector<Position> positions;
  positions.reserve(count);
  const auto stored = static_cast<std::int64_t>(actions.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t length = std::int64_t{setup(i)} + plies(i);
    require(starts(i) >= 0 && setup(i) >= 0 && plies(i) >= 0 && starts(i) < stored - length,
            "a position lies outside the stored moves");
    Position& position = positions.emplace_back(size, komi(i));
    position.replay(as_span(actions).subspan(starts(i), length), setup(i));
    position.set_to_play(colour_of(actions(starts(i) + length)));
  }
  return positions;
}

std::pair<Out<PlaneBits>, Out<float>> encode_many(const Positions& positions,
                                                  const In<std::uint8_t>& symmetries) {
  const std::size_t size = common_size(positions);
  require(symmetries.size() == positions.size(), "each position needs a symmetry");
  std::vector<PlaneBits> planes(positions.size() * size * size);
  std::vector<float> komi(positions.size());
  without_gil([&] {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      encode(*positions[i], symmetries(i) % kSymmetries,
             std::span(planes).subspan(i * size * size));
      komi[i] = own_komi(*positions[i]);
    }
  });
  return {to_numpy(std::move(planes), {positions.size(), size, size}), to_numpy(std::move(komi))};
}

// [positions][points][families], with `absent` throughout where a move is not sensible.
template <typename T, typename Read>
Out<T> by_move(const Positions& positions, T absent, Read read) {
  const std::size_t size = common_size(positions);
  std::vector<T> table(positions.size() * size * size * kFamilies, absent);
  without_gil([&] {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const MoveFeatures features(*positions[i]);
      for (const Point move : positions[i]->sensible_moves()) {
        const std::size_t row = i * size * size + index_of(move, static_cast<int>(size));
        std::ranges::copy(read(features.of(move)), &table[row * kFamilies]);
      }
    }
  });
  return to_numpy(std::move(table), {positions.size(), size * size, kFamilies});
}

std::vector<int> futile_indices(const Position& position) {
  std::vector<int> indices;
  for (const Point move : futile_ladder_moves(position))
    indices.push_back(index_of(move, position.size()));
  return indices;
}

Out<Key> pattern_keys(const Positions& positions) {
  return by_move(positions, Key{0}, [](std::array<Key, kFamilies> keys) {
    for (Key& key : keys) key = key == 0 ? 0 : canonical(key);
    return keys;
  });
}

Out<int> pattern_indices(const PatternPolicy& policy, const Positions& positions) {
  return by_move(positions, -1, [&](const auto& keys) { return policy.indices(keys); });
}

Out<float> pattern_logits(const PatternPolicy& policy, const Positions& positions) {
  const std::size_t size = common_size(positions);
  std::vector<float> logits(positions.size() * size * size, -INFINITY);
  without_gil([&] {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const MoveFeatures features(*positions[i]);
      for (const Point move : positions[i]->sensible_moves()) {
        logits[i * size * size + index_of(move, static_cast<int>(size))] =
            policy.logit(features.of(move));
      }
    }
  });
  return to_numpy(std::move(logits), {positions.size(), size * size});
}

}  // namespace

void bind_features(nb::module_& module) {
  using nb::literals::operator""_a;
  module.def("replay", &replay_many, "size"_a, "actions"_a, "starts"_a, "setup"_a, "plies"_a,
             "komi"_a);
  module.def("encode", &encode_many, "positions"_a, "symmetries"_a);
  module.def("futile_ladder_moves", &futile_indices, "position"_a);
  module.def("pattern_keys", &pattern_keys, "positions"_a);
  nb::class_<PatternPolicy>(module, "PatternPolicy")
      .def(
          "__init__",
          [](PatternPolicy* self, const In<Key>& keys, const In<float>& weights) {
            new (self) PatternPolicy(as_span(keys), as_span(weights));
          },
          "keys"_a, "weights"_a)
      .def("indices", &pattern_indices, "positions"_a)
      .def("logits", &pattern_logits, "positions"_a);
}

}  // namespace alphago
