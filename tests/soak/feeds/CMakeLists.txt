pkg_check_modules(snappy REQUIRED IMPORTED_TARGET snappy)

rhodes_target(soak_feeds PROGRAM LINKS rhodes_feeds test_support PkgConfig::snappy)
