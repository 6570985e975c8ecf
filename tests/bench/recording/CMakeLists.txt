rhodes_target(bench_recording PROGRAM LINKS rhodes_twin)
