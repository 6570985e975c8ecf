rhodes_tests(planning LINKS rhodes_workspace microhttpd)
add_dependencies(test_planning rhodes)
