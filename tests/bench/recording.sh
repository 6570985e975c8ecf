#!/usr/bin/env bash
# Writing, seeking and charting recordings of Colossus, and ingesting a large CSV. It needs 5 GB of disk.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

heading() { printf '\n| %s | |\n|---|---|\n' "$1"; }

milliseconds() {
    local start
    start=$(date +%s%N)
    "$@" >/dev/null 2>&1
    echo $((($(date +%s%N) - start) / 1000000))
}

simulated() {
    heading "Colossus, $1 h at $2"
    taken=$(milliseconds rhodes simulate colossus --for "$1h" --step "$2" -o "$scratch/run.rhodes" --force)
    echo "| Simulate and record | $(($1 * 3600000 / taken))× real time, $(du -m "$scratch/run.rhodes" | cut -f1) MiB |"
    bench_recording read "$scratch/run.rhodes"
}

measured() {
    heading "Live samples of $1 hosts, $2 rounds of $3 metrics"
    bench_recording feed "$scratch/live.rhodes" "$1" "$2" "$3"
    bench_recording read "$scratch/live.rhodes"
    rm "$scratch/live.rhodes"
}

simulated 1 1s
simulated 24 10s
measured 12544 60 4
measured 12544 8640 1
measured 64 8640 4

heading "CSV of 4,096 GPUs, three metrics, 1,000 rounds"
awk 'BEGIN {
    print "time,host,gpu,gpu.power,gpu.temperature,gpu.load"
    for (second = 0; second < 1000; second++)
        for (gpu = 0; gpu < 4096; gpu++)
            printf "2024-03-01T12:%02d:%02dZ,node-%04d,%d,%.2f,%d,%d\n", second / 60, second % 60, gpu / 8, gpu % 8,
                600 + 80 * rand(), 55 + 10 * rand(), 95 + 5 * rand()
}' >"$scratch/gpus.csv"
taken=$(milliseconds rhodes ingest "$scratch/gpus.csv" -o "$scratch/gpus.rhodes")
echo "| Ingest | $(($(wc -c <"$scratch/gpus.csv") / 1000 / taken)) MB/s |"
