#!/usr/bin/env bash
# Fuzzes each reader under ASan and UBSan, for FUZZ_SECONDS (60). READERS chooses some. What was learnt is kept in
# build/address/corpus, with any input that failed.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake --preset address >/dev/null
cmake --build build/address --target soak_fuzz
cd build/address

fuzz() {
    export READER=$1 CORPUS=corpus/$1
    mkdir -p "$CORPUS"
    # A short text can ask for a site of millions of objects, and may have it: that is slow, and no fault.
    local slow=0
    [[ $1 != site ]] || slow=1
    if bin/soak_fuzz -fork=1 -max_total_time="${FUZZ_SECONDS:-60}" -timeout=10 -ignore_timeouts=$slow -ignore_ooms=$slow \
        -artifact_prefix="$CORPUS-" "$CORPUS" 2>"$CORPUS.log"; then
        echo "$1: $(grep -o '^#[0-9]*' "$CORPUS.log" | tail -1 | tr -d '#') inputs"
    else
        echo "$1 failed; see $PWD/$CORPUS.log"
        return 1
    fi
}
export -f fuzz
xargs -n1 -P"$(nproc)" bash -c 'fuzz "$1"' fuzz <<<"${READERS:-$(bin/soak_fuzz)}"
