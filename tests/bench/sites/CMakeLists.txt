rhodes_target(bench_sites PROGRAM LINKS rhodes_twin)
