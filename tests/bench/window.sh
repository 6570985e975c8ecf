#!/usr/bin/env bash
# The real window with a viewport of 1920×1080, beside Qt Quick 3D. It needs a display.
set -euo pipefail

echo "Qt Quick 3D takes $(bench_quick3d 1568 15) ms a frame for 100,352 GPUs."
demo=$(bench_window demo 60)
colossus=$(bench_window colossus 60)
prometheus=$(bench_window prometheus 30)
printf '\n| Figure | `demo` | `colossus` | `prometheus` |\n|---|---|---|---|\n'
paste -d' ' <(echo "$demo") <(echo "$colossus") <(echo "$prometheus") | awk '{ printf "| %s | %s | %s | %s |\n", $1, $2, $4, $6 }'
