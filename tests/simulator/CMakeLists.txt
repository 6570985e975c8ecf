rhodes_tests(simulator)
add_dependencies(test_simulator rhodes)
