rhodes_target(soak_feeds PROGRAM LINKS rhodes_feeds test_support)
