rhodes_tests(workspace LINKS rhodes_workspace)
