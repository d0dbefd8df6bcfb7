// Prints digests of what the core computes from seeded inputs. On any processor they are the same.
#include <bit>
#include <cstdio>

#include "board/random.hpp"
#include "kernels/kernels.hpp"
#include "kernels/residual_network.hpp"

namespace {

using namespace alphago;
using Floats = std::vector<float>;

Floats some(Random& random, std::size_t count, float low, float high) {
  Floats values(count);
  for (float& value : values) value = low + (high - low) * random.uniform();
  return values;
}

void print(const char* name, int size, const Floats& values) {
  std::uint64_t digest = 0;
  double total = 0;
  for (const float value : values) {
    digest = scramble(digest + std::bit_cast<std::uint32_t>(value + 0.0F));
    total += value;
  }
  std::printf("%s %d %016llx %.4f\n", name, size, static_cast<unsigned long long>(digest), total);
}

void play(Random& random, int size, int channels) {
  std::map<std::string, Floats> kept;
  const auto add = [&](const std::string& name, int outputs, int inputs) {
    kept[name + ".weight"] = some(random, outputs * inputs, -0.1F, 0.1F);
    kept[name + ".bias"] = some(random, outputs, -0.1F, 0.1F);
  };
  add("stem", channels, 9 * kPolicyPlanes);
  add("blocks.0.first", channels, 9 * channels);
  add("blocks.0.second", channels, 9 * channels);
  add("blocks.0.pooling", channels, 2 * channels);
  add("points", 2, channels);
  add("hidden", 8, 2 * channels + 2);
  add("verdict", 2, 8);
  Position position(size);
  for (int ply = 0; ply < size * size / 2; ++ply) {
    const Points moves = position.sensible_moves();
    position.play(moves[static_cast<int>(random.below(moves.size()))]);
  }
  std::vector<PlaneBits> planes(size * size);
  encode(position, 5, planes);
  const ResidualNetwork network(size, Tensors(kept.begin(), kept.end()));
  print("logits", size, network.evaluate(planes, Floats{7.5F}).logits);
}

void train(Random& random, int size, int channels) {
  const LayerShape shape{Tiling(size), 2, channels, channels};
  const std::size_t boards = 2 * size * size * channels;
  const Floats in = some(random, boards, -1, 1), bias = some(random, 2 * channels, -1, 1);
  const Floats filters = some(random, shape.tiling.products() * channels * channels, -1, 1);
  Floats out(boards), of_in(boards), of_filters(filters.size()), of_bias(bias.size());
  kernels().forward(shape, {in.data(), filters.data(), bias.data(), in.data(), out.data()});
  kernels().backward(shape, {in.data(), filters.data(), out.data(), of_filters.data(), of_in.data(),
                             true, bias.data(), of_bias.data(), false});
  print("layer", size, out);
  print("input's gradient", size, of_in);
  print("filters' gradient", size, of_filters);
}

}  // namespace

int main() {
  Random random(1);
  for (const auto& [size, channels] : {std::pair{5, 16}, {9, 48}, {13, 32}, {19, 80}}) {
    play(random, size, channels);
    train(random, size, channels);
  }
}
