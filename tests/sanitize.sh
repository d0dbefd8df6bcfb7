#!/usr/bin/env bash
# Builds the core with AddressSanitizer and UndefinedBehaviorSanitizer, and runs its tests on that.
set -euo pipefail
cmake -S . -B build/sanitize -DALPHAGO_SANITIZE=ON -DCMAKE_BUILD_TYPE=None \
  -DPython_EXECUTABLE="$(command -v python)" >/dev/null
cmake --build build/sanitize --parallel "$(nproc)" >/dev/null
runtime() { "${CXX:-c++}" -print-file-name="$1"; }
# Python itself leaks by design. libstdc++ is preloaded so that ASan can follow exceptions.
LD_PRELOAD="$(runtime libasan.so) $(runtime libstdc++.so)" ASAN_OPTIONS=detect_leaks=0 \
  ALPHAGO_TEST_CORE=$(echo build/sanitize/_core*.so) \
  python -m pytest --quiet --capture=sys "${@:-tests/core}"
