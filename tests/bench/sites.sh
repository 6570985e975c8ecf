#!/usr/bin/env bash
# The time to expand and check each built-in site.
exec bench_sites
