#!/usr/bin/env bash
# Frame times at 1920×1080 beside Qt Quick 3D on the same device. It needs a display.
set -euo pipefail

colossus=$(bench_quick3d 1568 15)
million=$(bench_quick3d 15680 3)
echo "Qt Quick 3D takes $colossus ms a frame for 100,352 GPUs, and $million ms for 1,003,520."
echo
echo '| View | `fast` frame, ms | × Qt Quick 3D | Target | Rest to `full`, ms | Longest slice, ms | Pick, ms | New overlay, ms |'
echo '|---|---|---|---|---|---|---|---|'

# row TITLE BASELINE TARGET BENCH_ARGUMENTS...
row() {
    rhodes bench "${@:4}" --frames 30 --json | awk -F'[":, ]+' -v title="$1" -v baseline="$2" -v target="$3" '
        { figure[$2] = $3 }
        END {
            printf "| %s | %.0f | %.1f | %s | %.0f | %.0f | %.1f | %.0f |\n", title, figure["mean_ms"],
                baseline / figure["mean_ms"], target, figure["rest_to_full_ms"], figure["longest_slice_ms"],
                figure["pick_ms"], figure["overlay_change_ms"]
        }'
}

rack=hall-2/array-17/rack-4
mapfile -t failures < <(rhodes list colossus --kind server | awk 'NR % 5 == 0 { print "--fail=" $0 }')

row 'Colossus, whole site' "$colossus" 4 colossus
row 'Prometheus, whole site' "$million" 20 prometheus
row 'Colossus, home view' "$colossus" 2 colossus --focus /
row 'Colossus, one hall' "$colossus" 2 colossus --focus hall-2
row 'Colossus, one row' "$colossus" 2 colossus --focus hall-2/array-17
row 'Colossus, walking an aisle' "$colossus" 2 colossus --focus $rack --camera walk
row 'Colossus, plan' "$colossus" 2 colossus --camera plan
row 'Colossus, network trace' "$colossus" 2 colossus --select $rack --trace network
row "Colossus, ${#failures[@]} servers down" "$colossus" 2 colossus "${failures[@]}"
row 'Prometheus, one block' "$colossus" 2 prometheus --focus block-25
row 'Prometheus, walking an aisle' "$colossus" 2 prometheus --focus block-25/building/hall --camera walk
