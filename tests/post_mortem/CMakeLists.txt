rhodes_tests(post_mortem)
add_dependencies(test_post_mortem rhodes)
