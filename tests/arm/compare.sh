#!/usr/bin/env bash
# Builds the core for this processor and for 64-bit ARM, runs the second under QEMU, and requires
# the same bits from both. It needs Debian's g++-aarch64-linux-gnu and qemu-user.
set -euo pipefail
mkdir -p build/arm
flags=(-std=c++20 -O2 -ffp-contract=off -fno-math-errno -Ialphago/core)
sources=(tests/arm/digest.cpp alphago/core/{board,features,kernels}/*.cpp)
aarch64-linux-gnu-g++ "${flags[@]}" -static "${sources[@]}" -o build/arm/there &
"${CXX:-c++}" "${flags[@]}" "${sources[@]}" -o build/arm/here
wait $!
build/arm/here >build/arm/here.txt
qemu-aarch64 build/arm/there | diff build/arm/here.txt -
echo "NEON agrees in all $(wc -l <build/arm/here.txt) digests."
