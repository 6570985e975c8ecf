#!/usr/bin/env bash
# The simulator's speed and memory, through the real command. A run of one step gives the time to start, which is
# taken off.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Prints the CPU seconds, the wall seconds and the peak MB of the quickest of three runs.
measure() {
    for _ in 1 2 3; do
        /usr/bin/time -f '%U %S %e %M' -o "$scratch/time" rhodes simulate "$@" >/dev/null
        awk '{ print $1 + $2, $3, $4 / 1000 }' "$scratch/time"
    done | sort -k2 -n | sed -n 1p
}

row() {
    local label=$1 seconds=$2
    shift 2
    echo "$(measure "$@" --for 1s) $(measure "$@" --for "${seconds}s")" | awk -v label="$label" -v seconds="$seconds" '{
        printf "| %s | %d s | %.2f s | %.0f | %.0f | %.0f MB |\n", label, seconds, $2, seconds / ($4 - $1), seconds / ($5 - $2), $6 }'
}

echo '| Run | Simulated | Start | Per CPU-second | Times real time | Memory |'
echo '|---|---|---|---|---|---|'
row 'colossus' 7200 colossus
row 'colossus, ten times as long' 72000 colossus
row 'colossus, recording every GPU' 600 colossus -o "$scratch/run.rhodes" --force
row 'frontier' 36000 frontier
row 'prometheus' 900 prometheus
