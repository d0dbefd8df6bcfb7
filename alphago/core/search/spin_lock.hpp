// The tree is held for about a microsecond at a time, far less than it costs to sleep and wake.
#pragma once

#include <atomic>
#include <thread>

namespace alphago {

class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; held_.load(std::memory_order_relaxed); ++spins) {
        if (spins > kPatience) std::this_thread::yield();
      }
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  static constexpr int kPatience = 20000;
  std::atomic<bool> held_ = false;
};

}  // namespace alphago
