#pragma once

namespace rhodes::storage {

inline constexpr int pageBytes = 8192;
inline constexpr int pageChecksumBytes = 8;
inline constexpr int fileHeaderBytes = 100;

/// The name of an SQLite file system that ends every page with a checksum, and fails a read with
/// SQLITE_IOERR_DATA where it does not match. SQLite alone would not notice a changed value or a lost row.
const char* checkedPagesFileSystem();

} // namespace rhodes::storage
