rhodes_target(soak_recording PROGRAM LINKS rhodes_twin)
