// An open-addressing hash table that is filled once and then only read. Key 0 marks a free slot.
#pragma once

#include <bit>
#include <vector>

#include "board/random.hpp"

namespace alphago {

template <typename Value>
class FlatMap {
 public:
  explicit FlatMap(std::size_t most_keys)
      : slots_(std::bit_ceil(most_keys * 3 / 2 + 2)), shift_(std::countl_zero(slots_.size()) + 1) {}

  // The value under a key, which starts as `initial` if the key is new.
  Value& at(std::uint64_t key, const Value& initial = {}) {
    Slot& slot = slots_[place(key)];
    if (slot.key == 0) slot = {key, initial};
    return slot.value;
  }

  const Value* find(std::uint64_t key) const {
    const Slot& slot = slots_[place(key)];
    return slot.key == 0 ? nullptr : &slot.value;
  }

  void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[home(key)]); }

 private:
  struct Slot {
    std::uint64_t key = 0;
    Value value{};
  };

  std::size_t home(std::uint64_t key) const { return (key * kGoldenRatio) >> shift_; }
  std::size_t place(std::uint64_t key) const {
    std::size_t i = home(key);
    while (slots_[i].key != key && slots_[i].key != 0) i = (i + 1) & (slots_.size() - 1);
    return i;
  }

  std::vector<Slot> slots_;
  int shift_;
};

}  // namespace alphago
