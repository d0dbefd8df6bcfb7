// A linear softmax over pattern features. The tree policy is used as it is; a rollout compiles it.
#pragma once

#include <span>
#include <vector>

#include "features/flat_map.hpp"
#include "features/patterns.hpp"

namespace alphago {

class PatternPolicy {
 public:
  // One weight for each canonical key. Throws if they differ in number, or a key is malformed.
  PatternPolicy(std::span<const Key> keys, std::span<const float> weights);

  int size() const { return static_cast<int>(keys_.size()); }
  std::span<const Key> keys() const { return keys_; }
  // 0 for a key, in any orientation, that has no weight.
  float weight(Key key) const { return weights_[index(key)]; }

  // Where each feature's weight is, with size() for those that have none.
  std::array<int, kFamilies> indices(const std::array<Key, kFamilies>& features) const;
  float logit(const std::array<Key, kFamilies>& features) const;

 private:
  int index(Key key) const {
    const int* found = key == 0 ? nullptr : indices_.find(key);
    return found == nullptr ? size() : *found;
  }

  std::vector<Key> keys_;
  std::vector<float> weights_;
  FlatMap<int> indices_;
};

}  // namespace alphago
