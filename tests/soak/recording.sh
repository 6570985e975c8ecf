#!/usr/bin/env bash
# Kills the writer of a recording 100 times, and checks that nothing stored is lost.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
soak_recording "$scratch/killed.rhodes" 100
