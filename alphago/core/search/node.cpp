#include "search/node.hpp"

#include <algorithm>

namespace alphago {

Node& Node::open_likeliest() {
  Node& child = *children.emplace_back(std::make_unique<Node>());
  child.move = untried.back().move;
  child.prior = untried.back().prior;
  untried.pop_back();
  put_likeliest_last();
  return child;
}

void Node::open_all() {
  std::ranges::stable_sort(untried, std::greater{}, &Untried::prior);
  for (const Untried& edge : untried) {
    Node& child = *children.emplace_back(std::make_unique<Node>());
    child.move = edge.move;
    child.prior = edge.prior;
  }
  untried.clear();
}

void Node::put_likeliest_last() {
  if (untried.empty()) return;
  std::swap(*std::ranges::max_element(untried, {}, &Untried::prior), untried.back());
}

const Node* Node::most_visited(float mix) const {
  const Node* best = nullptr;
  for (const auto& child : children) {
    if (best == nullptr || child->visits > best->visits ||
        (child->visits == best->visits && child->q(mix) > best->q(mix))) {
      best = child.get();
    }
  }
  return best;
}

std::size_t Node::subtree_bytes() const {
  std::size_t bytes = kNodeBytes + untried.capacity() * sizeof(Untried);
  for (const auto& child : children) bytes += child->subtree_bytes();
  return bytes;
}

}  // namespace alphago
