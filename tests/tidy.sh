#!/usr/bin/env bash
# Runs clang-tidy on the core. It is checked as a few large translation units, so that the standard
# library and nanobind are not parsed thirty times.
set -euo pipefail
shopt -s extglob
includes=$(python -c 'import nanobind, sysconfig
print("-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include"), sep="\n")')
mapfile -t includes <<<"$includes"
mkdir -p build/tidy
printf '#include "%s"  // NOLINT\n' "$PWD"/alphago/core/bindings/*.cpp >build/tidy/bindings.cpp
printf '#include "%s"  // NOLINT\n' "$PWD"/alphago/core/!(bindings)/*.cpp >build/tidy/src.cpp
# The two sets of kernels have the same names, so one needs a unit of its own.
grep kernels_avx512 build/tidy/src.cpp >build/tidy/avx512.cpp
sed -i.both /kernels_avx512/d build/tidy/src.cpp
printf '%s\n' build/tidy/*.cpp | xargs -P 2 -I FILE \
  clang-tidy --quiet --config-file=.clang-tidy FILE -- \
  -std=c++20 -Wno-deprecated-declarations -Ialphago/core "${includes[@]}"
