#!/usr/bin/env bash
# The real window with a viewport of 1920×1080, beside Qt Quick 3D, and then its commands. It needs a display.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

echo "Qt Quick 3D takes $(bench_quick3d 1568 15) ms a frame for 100,352 GPUs."
rhodes new --accelerator mi300x --gpus 49152 --hall-gpus 4096 --cooling liquid-towers --redundancy 2N -o towers.yaml >/dev/null
for site in demo colossus prometheus towers.yaml; do
    bench_window "$site" 60 >figures
    cut -d' ' -f2- figures >"$site.column"
done
printf '\n| Figure | `demo` | `colossus` | `prometheus` | 12 halls of MI300X, 2N |\n|---|---|---|---|---|\n'
cut -d' ' -f1 figures | tr _ ' ' | paste -d'|' - {demo,colossus,prometheus,towers.yaml}.column | sed 's/|/ | /g; s/.*/| & |/'
