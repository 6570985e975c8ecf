rhodes_tests(wall WIDGETS LINKS rhodes_window)
add_dependencies(test_wall rhodes)
