find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

rhodes_target(rhodes_twin LINKS fmt::fmt glm::glm Threads::Threads HEADERS ${RHODES_STANDARD_HEADERS})
target_link_libraries(rhodes_twin PRIVATE SQLite::SQLite3 yaml-cpp PkgConfig::xxhash PkgConfig::zstd)

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/*)
set(embed_script ${PROJECT_SOURCE_DIR}/packaging/cmake/embed.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_data.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS ${data_files} ${embed_script}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/data -DOUTPUT=${embedded} -P ${embed_script})
target_sources(rhodes_twin PRIVATE ${embedded})
