// A vector of fixed capacity that lives on the stack, for loops that must not allocate.
#pragma once

#include <array>
#include <cassert>

namespace alphago {

template <typename T, int Capacity>
class SmallList {
 public:
  SmallList() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the items.

  void push(T item) {
    assert(size_ < Capacity);
    items_[size_++] = item;
  }
  // A push without a branch, for conditions that a processor cannot predict. It needs a free slot.
  void push_if(bool wanted, T item) {
    assert(size_ < Capacity);
    items_[size_] = item;
    size_ += static_cast<int>(wanted);
  }
  // Appends the item unless it is there already or the list is full, and says whether it did.
  bool insert(T item) {
    if (size_ == Capacity || contains(item)) return false;
    push(item);
    return true;
  }
  T pop() { return items_[--size_]; }
  void clear() { size_ = 0; }

  bool contains(T item) const {
    for (int i = 0; i < size_; ++i) {
      if (items_[i] == item) return true;
    }
    return false;
  }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](int i) { return items_[i]; }
  const T& operator[](int i) const { return items_[i]; }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }

 private:
  std::array<T, Capacity> items_;
  int size_ = 0;
};

}  // namespace alphago
