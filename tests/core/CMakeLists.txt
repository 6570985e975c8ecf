rhodes_tests(core LINKS rhodes_twin)
