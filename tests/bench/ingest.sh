#!/usr/bin/env bash
# Sends the same remote-write load to `rhodes record`, VictoriaMetrics and Prometheus, one after another.
# PARTS, PEERS and ROUNDS choose a shorter run.
set -euo pipefail
servers=$(dirname "$0")/../../build/servers/usr/bin
scratch=$(mktemp -d)
pid=
trap '[[ -z $pid ]] || kill -9 "$pid"; rm -r "$scratch"' EXIT
port=${PORT:-19201}
url=http://127.0.0.1:$port
TIMEFORMAT='%U %S'

calc() { awk "BEGIN { printf \"$1\", $2 }"; }
cpu_seconds() { awk -v tick="$(getconf CLK_TCK)" '{ print ($14 + $15) / tick }' "/proc/$pid/stat"; }
peak_megabytes() { awk '/VmHWM/ { printf "%.0f", $2 * 1024 / 1e6 }' "/proc/$pid/status"; }

# start NAME [SITE]
start() {
    rm -rf "$scratch/data"
    mkdir "$scratch/data"
    local ready=/-/ready
    case $1 in
    Rhodes)
        ready=/healthz
        ${pin:-} rhodes record "${@:2}" --listen "127.0.0.1:$port" -o "$scratch/data/load.rhodes" &
        ;;
    VictoriaMetrics)
        ready=/health
        "$servers/victoria-metrics" -httpListenAddr="127.0.0.1:$port" -storageDataPath="$scratch/data" \
            -search.maxUniqueTimeseries=2000000 -search.disableCache &
        ;;
    Prometheus)
        "$servers/prometheus" --web.listen-address="127.0.0.1:$port" --web.enable-remote-write-receiver \
            --storage.tsdb.path="$scratch/data" --config.file=/dev/null &
        ;;
    esac 2>"$scratch/log"
    pid=$!
    sleep 1
    # Otherwise the port may be another program's.
    kill -0 "$pid" || { pid= && cat "$scratch/log" >&2 && exit 2; }
    curl -sf --retry 60 --retry-all-errors --retry-delay 1 -o /dev/null "$url$ready"
}

# Leaves in $spent all the CPU time that the server used, closing included.
stop() {
    { time { kill "$pid" && wait "$pid"; }; } 2>"$scratch/time"
    pid=
    spent=$(awk '{ print $1 + $2 }' "$scratch/time")
}

# send HOSTS ROUNDS: up to a minute ago, at which $until then stands.
send() {
    until=$(($(date +%s) - 60))
    samples=$(bench_ingest load "$url" "$1" "$2" $(((until - $2 * 10) * 1000)))
}

# Sums the files of samples and index, and leaves out caches.
stored_bytes() { du -sb --exclude=cache "$scratch/data" | cut -f1; }

ten_minutes() {
    echo "| 100,352 GPUs, ${ROUNDS:=60} samples each | samples per CPU-second | peak memory | bytes a sample | one metric of every GPU, first and best of three |"
    echo "|---|---|---|---|---|"
    for name in Rhodes ${PEERS:-VictoriaMetrics Prometheus}; do
        start "$name" colossus
        send 12544 "$ROUNDS"
        local at=$((until - ROUNDS * 2)) memory seconds
        [[ $name != VictoriaMetrics ]] || curl -sf "$url/internal/force_flush"
        memory=$(peak_megabytes)
        if [[ $name == Rhodes ]]; then
            stop
            seconds=$(bench_ingest seek "$scratch/data/load.rhodes" "${at}000")
        else
            local before_query=$(cpu_seconds)
            seconds=$(for _ in 1 2 3; do
                curl -sf -o /dev/null -w '%{time_total}\n' "$url/api/v1/query?query=DCGM_FI_DEV_POWER_USAGE&time=$at"
            done)
            stop
            spent=$before_query
        fi
        echo "| $name | $(calc %.0f "$samples / $spent") | $memory MB | $(calc %.2f "$(stored_bytes) / $samples") | $(calc %.1f "$(head -1 <<<"$seconds") * 1000") and $(calc %.1f "$(sort -n <<<"$seconds" | head -1) * 1000") ms |"
    done
}

one_day() {
    echo "| 24 hours of 64 hosts | bytes a sample | and for the pyramid |"
    echo "|---|---|---|"
    start Rhodes
    send 64 8640
    stop
    local pyramid=$(bench_ingest pyramid "$scratch/data/load.rhodes")
    echo "| Rhodes | $(calc %.3f "($(stored_bytes) - $pyramid) / $samples") | $(calc %.3f "$pyramid / $samples") |"
    start VictoriaMetrics
    send 64 8640
    curl -sf "$url/internal/force_flush" "$url/internal/force_merge" >/dev/null
    for _ in {1..60}; do grep -q 'forced merge.*finished' "$scratch/log" || sleep 1; done
    stop
    echo "| VictoriaMetrics, merged | $(calc %.3f "$(stored_bytes) / $samples") | |"
}

million() {
    pin="taskset -c 0" start Rhodes
    send 125440 1
    local first=$(cpu_seconds)
    samples=$(bench_ingest load "$url" 125440 6 "${until}000")
    echo "1,003,520 GPUs on one core, without a site: $first CPU-seconds to lay them out and take their first samples," \
        "then $(calc %.1f "($(cpu_seconds) - $first) / 6") for each 10 s, in $(peak_megabytes) MB."
    stop
}

delay() {
    read -r median longest < <(bench_ingest delay "$port" "$scratch/delay.rhodes")
    echo "From sending a sample to a frame that has it, at 100,352 GPUs: $median s as a rule, $longest s at most."
}

for part in ${PARTS:-ten_minutes one_day million delay}; do
    "$part"
    echo
done
