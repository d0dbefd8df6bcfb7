#include "search/exploration.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace alphago {
namespace {

constexpr double kNoiseConcentration = 10.83;  // AlphaGo Zero's 0.03 for each of 361 moves.
constexpr float kVisitOffset = 50;             // c_visit
constexpr float kTiny = 1e-20F;

float logit_of(const Node& node) { return std::log(node.prior + kTiny); }

}  // namespace

void add_dirichlet_noise(Node& root, float weight, Random& random) {
  const std::size_t moves = root.children.size() + root.untried.size();
  std::minstd_rand engine(random.next() >> 33);
  std::gamma_distribution<double> gamma(kNoiseConcentration / static_cast<double>(moves));
  std::vector<double> noise(moves);
  double total = kTiny;
  for (double& draw : noise) total += draw = gamma(engine);
  auto draw = noise.begin();
  root.each_prior([&](Point, float& prior) {
    prior = (1 - weight) * prior + weight * static_cast<float>(*draw++ / total);
  });
  root.put_likeliest_last();
}

GumbelRoot::GumbelRoot(Node& root, int simulations, int moves, float scale, Utility utility,
                       Random& random)
    : root_(root),
      simulations_(simulations),
      scale_(scale),
      utility_(utility),
      first_value_(-root.q(utility.mix)) {
  root.open_all();
  for (std::size_t i = 0; i < root.children.size(); ++i) {
    contenders_.push_back({i, -std::log(kTiny - std::log(random.uniform() + kTiny))});
  }
  std::ranges::stable_sort(contenders_, std::greater{}, [&](const Contender& contender) {
    return contender.gumbel + logit_of(*root.children[contender.child]);
  });
  contenders_.resize(std::min({static_cast<int>(contenders_.size()), moves, simulations}));
  rounds_ = std::max(1, static_cast<int>(std::bit_width(contenders_.size() - 1)));
  plan_round();
}

Node* GumbelRoot::next() {
  if (made_ == planned_) {
    contenders_ = ranked();
    if (contenders_.size() > 2) contenders_.resize((contenders_.size() + 1) / 2);
    plan_round();
  }
  return root_.children[contenders_[made_++ % contenders_.size()].child].get();
}

Point GumbelRoot::best_move() const { return root_.children[ranked().front().child]->move; }

std::vector<float> GumbelRoot::improved_policy() const {
  std::vector<float> policy = improved_logits();
  const float largest = std::ranges::max(policy);
  float total = 0;
  for (float& share : policy) total += share = std::exp(share - largest);
  for (float& share : policy) share /= total;
  return policy;
}

// An unvisited move's Q is completed by a blend of the root's own value and the visited moves'.
std::vector<float> GumbelRoot::improved_logits() const {
  float visits = 0;
  float most = 0;
  float explored = kTiny;
  float weighted = 0;
  for (const auto& child : root_.children) {
    if (!child->has_results()) continue;
    visits += static_cast<float>(child->visits);
    most = std::max(most, static_cast<float>(child->visits));
    explored += child->prior;
    weighted += child->prior * utility_.of(*child, root_);
  }
  const float completion = (first_value_ + visits * weighted / explored) / (1 + visits);
  std::vector<float> logits;
  logits.reserve(root_.children.size());
  for (const auto& child : root_.children) {
    const float q = child->has_results() ? utility_.of(*child, root_) : completion;
    logits.push_back(logit_of(*child) + (kVisitOffset + most) * scale_ * q / 2);
  }
  return logits;
}

std::vector<GumbelRoot::Contender> GumbelRoot::ranked() const {
  const std::vector<float> logits = improved_logits();
  std::vector<Contender> order = contenders_;
  std::ranges::stable_sort(order, std::greater{}, [&](const Contender& contender) {
    return contender.gumbel + logits[contender.child];
  });
  return order;
}

void GumbelRoot::plan_round() {
  const std::size_t each = static_cast<std::size_t>(simulations_ / rounds_) / contenders_.size();
  made_ = 0;
  planned_ = std::max<std::size_t>(each, 1) * contenders_.size();
}

}  // namespace alphago
