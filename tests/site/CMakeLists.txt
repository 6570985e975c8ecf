rhodes_tests(site LINKS rhodes_twin)
