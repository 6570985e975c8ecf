#!/usr/bin/env bash
# Kills `rhodes record` 100 times under load, and runs a week of feeds fast.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
soak_feeds kill "$scratch/killed.rhodes" 100
soak_feeds week "$scratch/week.rhodes"
