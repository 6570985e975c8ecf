rhodes_tests(render LINKS rhodes_render rhodes_importers Qt6::Gui)
add_dependencies(test_render rhodes)
