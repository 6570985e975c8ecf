#!/usr/bin/env bash
# Runs every test under ASan with UBSan, and then under TSan. PRESETS chooses `address` or `thread`.
set -euo pipefail
cd "$(dirname "$0")/../.."
export UBSAN_OPTIONS=print_stacktrace=1 LSAN_OPTIONS=suppressions=$PWD/tests/soak/sanitizers/leaks.txt:print_suppressions=0
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
for preset in ${PRESETS:-address thread}; do
    cmake --preset "$preset" >/dev/null
    cmake --build "build/$preset"
    ctest --test-dir "build/$preset" --output-on-failure --parallel "$(nproc)"
done
