#!/usr/bin/env bash
# Uses the window and the wall under Weston, which runs on this display so that xdotool can reach them.
set -euo pipefail
scratch=$(mktemp -d)
export XDG_RUNTIME_DIR=$scratch XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch
weston --backend=x11-backend.so --use-pixman --width=1366 --height=768 --socket=test --no-config --log=/dev/null &
weston=$!
trap 'kill $weston; wait $weston; rm -r "$scratch"' EXIT
sleep 2

# ends KEYS ARGUMENTS...: after a click on the 3D view and those keys, the program has ended without a word.
ends() {
    WAYLAND_DISPLAY=test QT_QPA_PLATFORM=wayland timeout 60 rhodes "${@:2}" 2>"$scratch/log" &
    sleep 4
    xdotool mousemove 600 370 click 1 key --delay 500 $1
    if ! wait $! || [[ -s $scratch/log ]]; then
        cat "$scratch/log" && return 1
    fi
    echo "rhodes ${*:2}: works"
}

ends 'ctrl+e F6 F5 F7 ctrl+h ctrl+h ctrl+k q u i t Return' demo
ends ctrl+q wall demo --quiet
