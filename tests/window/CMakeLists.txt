rhodes_tests(window WIDGETS LINKS rhodes_window Qt6::Network)
add_dependencies(test_window rhodes)
