pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)

rhodes_target(rhodes-model-reader PROGRAM LINKS rhodes_twin PkgConfig::assimp)
install(TARGETS rhodes-model-reader)
