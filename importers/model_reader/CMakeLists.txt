pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)

rhodes_target(rhodes-model-reader PROGRAM LINKS rhodes_twin PkgConfig::assimp)
# It is no command, so it lies off the PATH: at one place relative to the program, installed or only built.
set_target_properties(rhodes-model-reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rhodes)
install(TARGETS rhodes-model-reader DESTINATION libexec/rhodes)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
    target_compile_definitions(rhodes-model-reader PRIVATE RHODES_SANITIZED)
endif()
