rhodes_tests(viewport WIDGETS LINKS rhodes_window)
