#include "kernels/kernels.hpp"

#include <atomic>
#include <stdexcept>

namespace alphago {

#if defined(__x86_64__)
namespace {

std::atomic<bool> is_avx512_allowed = true;

bool uses_avx512() { return is_avx512_allowed && __builtin_cpu_supports("avx512bw"); }

}  // namespace

bool has_kernels() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

const Kernels& kernels() {
  if (!has_kernels()) throw std::logic_error("the kernels need AVX2");
  return uses_avx512() ? kAvx512Kernels : kAvx2Kernels;
}

bool allow_avx512(bool is_allowed) {
  is_avx512_allowed = is_allowed;
  return uses_avx512();
}

#elif defined(__aarch64__)

bool has_kernels() { return true; }
const Kernels& kernels() { return kNeonKernels; }
bool allow_avx512(bool) { return false; }

#else

bool has_kernels() { return false; }
const Kernels& kernels() { throw std::logic_error("the kernels need AVX2 or NEON"); }
bool allow_avx512(bool) { return false; }

#endif

}  // namespace alphago
