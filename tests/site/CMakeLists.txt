rhodes_tests(site LINKS rhodes_twin)
add_dependencies(test_site rhodes)
