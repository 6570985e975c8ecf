rhodes_target(bench_window PROGRAM LINKS rhodes_window)
