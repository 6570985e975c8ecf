rhodes_tests(window WIDGETS LINKS rhodes_window)
