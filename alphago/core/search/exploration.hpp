// How self-play explores at the root: Dirichlet noise, or the Gumbel search of Danihelka et al.
#pragma once

#include "board/random.hpp"
#include "search/node.hpp"

namespace alphago {

// Replaces the share `weight` of the priors by noise that favours about ten moves.
void add_dirichlet_noise(Node& root, float weight, Random& random);

// Sequential halving among moves that are drawn, without replacement, from the priors.
class GumbelRoot {
 public:
  // `scale` is c_scale for a Q that runs from 0 to 1.
  GumbelRoot(Node& root, int simulations, int moves, float scale, Utility utility, Random& random);

  Node* next();
  Point best_move() const;
  // softmax(logits + σ(completed Q)), one for each of the root's children.
  std::vector<float> improved_policy() const;

 private:
  struct Contender {
    std::size_t child;
    float gumbel;
  };

  std::vector<float> improved_logits() const;
  std::vector<Contender> ranked() const;
  void plan_round();

  const Node& root_;
  int simulations_;
  int rounds_;
  float scale_;
  Utility utility_;
  float first_value_;
  std::vector<Contender> contenders_;
  std::size_t made_ = 0;
  std::size_t planned_ = 0;
};

}  // namespace alphago
