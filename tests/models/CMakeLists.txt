rhodes_tests(models LINKS rhodes_importers)
