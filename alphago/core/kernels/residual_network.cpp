#include "kernels/residual_network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "kernels/kernels.hpp"

namespace alphago {
namespace {

// As in networks/judging.py.
constexpr float kPointsPerUnit = 10;
constexpr int kFacts = 4;
constexpr float kLeak = 0.1F;
constexpr float kNormEpsilon = 1e-5F;

constexpr auto kByteAsFloats = [] {
  std::array<std::array<float, 8>, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int i = 0; i < 8; ++i) table[byte][i] = static_cast<float>(byte >> i & 1);
  }
  return table;
}();

std::span<const float> find(const Tensors& tensors, const std::string& name, std::size_t size = 0) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.empty() ||
      (size != 0 && found->second.size() != size)) {
    throw std::invalid_argument("the tensor " + name + " is missing or has the wrong shape");
  }
  return found->second;
}

std::vector<float> copy_of(std::span<const float> values) { return {values.begin(), values.end()}; }

int checked_channels(const Tensors& tensors) {
  const auto channels = static_cast<int>(find(tensors, "stem.bias").size());
  if (channels % kSlab != 0) throw std::invalid_argument("the channels must be a multiple of 16");
  if (!has_kernels()) throw std::invalid_argument("the int16 path needs AVX2 or NEON");
  return channels;
}

// Eight running sums, so that the compiler may use vector instructions.
float dot(const float* a, const float* b, std::size_t length) {
  std::array<float, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= length; i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  float total =
      (sums[0] + sums[4] + (sums[1] + sums[5])) + (sums[2] + sums[6] + (sums[3] + sums[7]));
  for (; i < length; ++i) total += a[i] * b[i];
  return total;
}

// The lead by the owners, and the square root of how many points are unsettled.
std::pair<float, float> count_up(float komi, std::span<const float> ownership) {
  float lead = komi;
  float unsettled = 1;
  for (const float logit : ownership) {
    const float owner = 1 - 2 / (1 + std::exp(2 * logit));  // tanh, at a third of its cost.
    lead += owner;
    unsettled += 1 - owner * owner;
  }
  return {lead, std::sqrt(unsettled)};
}

}  // namespace

struct ResidualNetwork::Workspace {
  Activations input;
  Activations trunk;
  Activations inner;
  Scratch scratch;
  std::vector<float> pooled;  // Means, maxima, and then facts of the count.
  std::vector<float> bias;
  std::vector<float> hidden;
};

ResidualNetwork::Dense::Dense(const Tensors& tensors, const std::string& name, std::size_t inputs)
    : bias(copy_of(find(tensors, name + ".bias"))),
      weights(copy_of(find(tensors, name + ".weight", inputs * bias.size()))) {}

void ResidualNetwork::Dense::apply(const float* in, float* out) const {
  const std::size_t inputs = weights.size() / bias.size();
  for (std::size_t i = 0; i < bias.size(); ++i)
    out[i] = bias[i] + dot(in, &weights[i * inputs], inputs);
}

ResidualNetwork::Convolution::Convolution(const Tiling& tiling, const Tensors& tensors,
                                          const std::string& name, int inputs, int outputs)
    : bias(copy_of(find(tensors, name + ".bias", outputs))),
      filters(tiling, find(tensors, name + ".weight", std::size_t{9} * inputs * outputs), outputs) {
}

ResidualNetwork::ResidualNetwork(int size, const Tensors& tensors)
    : tiling_(Board(size).size()),
      channels_(checked_channels(tensors)),
      stem_(tiling_, tensors, "stem", kPolicyPlanes, channels_),
      points_(tensors, "points", channels_),
      has_score_(tensors.contains("judge.hidden.bias")),
      hidden_(tensors, has_score_ ? "judge.hidden" : "hidden",
              2 * channels_ + (has_score_ ? kFacts : 2)),
      verdict_(tensors, has_score_ ? "judge.out" : "verdict", hidden_.bias.size()) {
  find(tensors, "points.bias", 2);
  find(tensors, has_score_ ? "judge.out.bias" : "verdict.bias", has_score_ ? 4 : 2);
  if (has_score_) {
    find(tensors, "judge.passing.bias", 1);
    passing_.emplace(tensors, "judge.passing", 2 * channels_ + kFacts);
  }
  for (int i = 0;; ++i) {
    const std::string name = "blocks." + std::to_string(i);
    if (!tensors.contains(name + ".first.bias")) break;
    blocks_.push_back({{tiling_, tensors, name + ".first", channels_, channels_},
                       {tiling_, tensors, name + ".second", channels_, channels_},
                       std::nullopt});
    if (!tensors.contains(name + ".pooling.bias")) continue;
    find(tensors, name + ".pooling.bias", channels_);
    blocks_.back().pooling.emplace(tensors, name + ".pooling", 2 * channels_);
  }
}

ResidualNetwork::Outputs ResidualNetwork::evaluate(std::span<const PlaneBits> planes,
                                                   std::span<const float> komi) const {
  const std::size_t area = static_cast<std::size_t>(size()) * size();
  if (planes.size() != komi.size() * area) {
    throw std::invalid_argument("the planes do not fit the network's board or the komi");
  }
  Workspace work{{tiling_, kPolicyPlanes},
                 {tiling_, channels_},
                 {tiling_, channels_},
                 {tiling_, std::max(channels_, kPolicyPlanes)},
                 std::vector<float>(2 * channels_ + kFacts),
                 std::vector<float>(channels_),
                 std::vector<float>(hidden_.bias.size())};
  Outputs outputs;
  outputs.logits.reserve(planes.size() + komi.size());
  outputs.ownership.reserve(planes.size());
  for (std::size_t i = 0; i < komi.size(); ++i) {
    run_trunk(planes.subspan(i * area, area), work);
    run_heads(komi[i], work, outputs);
  }
  return outputs;
}

void ResidualNetwork::run_trunk(std::span<const PlaneBits> planes, Workspace& work) const {
  for (int point = 0; point < std::ssize(planes); ++point) {
    float* features = work.input.at(point / size(), point % size());
    for (int plane = 0; plane < kPolicyPlanes; plane += 8) {
      std::ranges::copy(kByteAsFloats[planes[point] >> plane & 255], features + plane);
    }
  }
  work.input.largest = 1;
  kernels().convolve(tiling_, stem_.filters, stem_.bias, work.input, work.trunk, false,
                     work.scratch);
  for (const Block& block : blocks_) {
    std::ranges::fill(work.bias, 0.0F);
    if (block.pooling) {
      pool(work);
      block.pooling->apply(work.pooled.data(), work.bias.data());
    }
    for (int i = 0; i < channels_; ++i) work.bias[i] += block.first.bias[i];
    kernels().convolve(tiling_, block.first.filters, work.bias, work.trunk, work.inner, false,
                       work.scratch);
    kernels().convolve(tiling_, block.second.filters, block.second.bias, work.inner, work.trunk,
                       true, work.scratch);
  }
}

void ResidualNetwork::run_heads(float komi, Workspace& work, Outputs& outputs) const {
  std::array<float, 2> pair{};
  for (int point = 0; point < size() * size(); ++point) {
    points_.apply(work.trunk.at(point / size(), point % size()), pair.data());
    outputs.logits.push_back(pair[0]);
    outputs.ownership.push_back(pair[1]);
  }
  pool(work);
  const auto ownership =
      std::span(outputs.ownership).last(static_cast<std::size_t>(size()) * size());
  has_score_ ? judge(komi, ownership, work, outputs)
             : judge_without_score(komi, ownership, work, outputs);
}

void ResidualNetwork::judge(float komi, std::span<const float> ownership, Workspace& work,
                            Outputs& outputs) const {
  const auto [counted, unsettled] = count_up(komi, ownership);
  const auto pooled = std::span(work.pooled).first(2 * static_cast<std::size_t>(channels_));
  const auto length = static_cast<float>(pooled.size());
  const float mean = std::accumulate(pooled.begin(), pooled.end(), 0.0F) / length;
  for (float& feature : pooled) feature -= mean;
  const float deviation =
      std::sqrt(dot(pooled.data(), pooled.data(), pooled.size()) / length + kNormEpsilon);
  for (float& feature : pooled) feature /= deviation;
  const std::array<float, kFacts> facts{
      std::asinh(counted / unsettled), std::asinh(komi / kPointsPerUnit),
      unsettled / kPointsPerUnit, static_cast<float>(size()) / kPointsPerUnit};
  std::ranges::copy(facts, work.pooled.end() - kFacts);
  if (passing_) passing_->apply(work.pooled.data(), &outputs.logits.emplace_back());
  hidden_.apply(work.pooled.data(), work.hidden.data());
  for (float& unit : work.hidden) unit = std::max(unit, kLeak * unit);
  std::array<float, 4> out{};  // Correction, spread, gain, offset.
  verdict_.apply(work.hidden.data(), out.data());
  const float lead = counted + unsettled * out[0];
  outputs.leads.push_back(lead);
  outputs.values.push_back(
      std::tanh(std::asinh(lead / unsettled) * std::exp(2 * std::tanh(out[2] / 2)) + out[3]));
}

void ResidualNetwork::judge_without_score(float komi, std::span<const float> ownership,
                                          Workspace& work, Outputs& outputs) const {
  float clamped = komi;
  for (const float owner : ownership) clamped += std::clamp(owner, -1.0F, 1.0F);
  work.pooled.end()[-kFacts] = komi / kPointsPerUnit;
  work.pooled.end()[1 - kFacts] = clamped / kPointsPerUnit;
  hidden_.apply(work.pooled.data(), work.hidden.data());
  for (float& unit : work.hidden) unit = std::max(unit, 0.0F);
  std::array<float, 2> pair{};
  verdict_.apply(work.hidden.data(), pair.data());
  outputs.logits.push_back(pair[0]);
  outputs.values.push_back(std::tanh(pair[1]));
  outputs.leads.push_back(count_up(komi, ownership).first);
}

void ResidualNetwork::pool(Workspace& work) const {
  std::ranges::fill(work.pooled, 0.0F);
  float* means = work.pooled.data();
  float* maxima = means + channels_;
  const int area = size() * size();
  for (int point = 0; point < area; ++point) {
    const float* features = work.trunk.at(point / size(), point % size());
    for (int i = 0; i < channels_; ++i) means[i] += features[i];
    for (int i = 0; i < channels_; ++i) maxima[i] = std::max(maxima[i], features[i]);
  }
  for (int i = 0; i < channels_; ++i) means[i] /= static_cast<float>(area);
}

}  // namespace alphago
