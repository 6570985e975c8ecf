find_package(SQLite3 REQUIRED)

rhodes_target(bench_ingest PROGRAM LINKS rhodes_feeds SQLite::SQLite3)
