rhodes_tests(recording LINKS rhodes_twin)
add_dependencies(test_recording rhodes)
