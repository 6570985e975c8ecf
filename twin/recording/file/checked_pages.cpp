#include "twin/recording/file/checked_pages.h"

#include <sqlite3.h>
#include <xxhash.h>

#include <array>
#include <cstring>

namespace rhodes::storage {
namespace {

using Page = std::array<char, pageBytes>;
constexpr int pageContentBytes = pageBytes - pageChecksumBytes;

/// SQLite gives each file one allocation: ours is followed by that of the system's own file system.
sqlite3_file* innerFile(sqlite3_file* file)
{
    return file + 1;
}

XXH64_hash_t pageChecksum(const void* page, sqlite3_int64 offset)
{
    return XXH3_64bits_withSeed(page, pageContentBytes, XXH64_hash_t(offset / pageBytes + 1));
}

template <auto Method, typename... Arguments>
auto passOn(sqlite3_file* file, Arguments... arguments)
{
    return (innerFile(file)->pMethods->*Method)(innerFile(file), arguments...);
}

/// A writer may read a page that it added and freed again without ever writing it.
bool isUnwrittenPage(sqlite3_file* file, const Page& page)
{
    int lock = SQLITE_LOCK_NONE;
    passOn<&sqlite3_io_methods::xFileControl>(file, SQLITE_FCNTL_LOCKSTATE, static_cast<void*>(&lock));
    return lock >= SQLITE_LOCK_RESERVED && page == Page();
}

int readChecked(sqlite3_file* file, void* buffer, int size, sqlite3_int64 offset)
{
    // The header is read before any lock is held, and again as part of the first page.
    if (offset + size <= fileHeaderBytes)
        return passOn<&sqlite3_io_methods::xRead>(file, buffer, size, offset);
    const sqlite3_int64 within = offset % pageBytes;
    if (within + size > pageBytes)
        return SQLITE_IOERR_DATA;
    Page page;
    const int result = passOn<&sqlite3_io_methods::xRead>(file, page.data(), pageBytes, offset - within);
    if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ)
        return result;
    const XXH64_hash_t checksum = pageChecksum(page.data(), offset);
    if (std::memcmp(&page[pageContentBytes], &checksum, sizeof checksum) != 0 && !isUnwrittenPage(file, page))
        return SQLITE_IOERR_DATA;
    std::memcpy(buffer, &page[within], size);
    return result;
}

int writeChecked(sqlite3_file* file, const void* buffer, int size, sqlite3_int64 offset)
{
    if (size != pageBytes || offset % pageBytes != 0)
        return SQLITE_IOERR_DATA;
    Page page;
    const XXH64_hash_t checksum = pageChecksum(buffer, offset);
    std::memcpy(page.data(), buffer, pageContentBytes);
    std::memcpy(&page[pageContentBytes], &checksum, sizeof checksum);
    return passOn<&sqlite3_io_methods::xWrite>(file, page.data(), pageBytes, offset);
}

// Version 2 has no memory mapping, which would bypass the checks.
constexpr sqlite3_io_methods checkedMethods{
    .iVersion = 2,
    .xClose = passOn<&sqlite3_io_methods::xClose>,
    .xRead = readChecked,
    .xWrite = writeChecked,
    .xTruncate = passOn<&sqlite3_io_methods::xTruncate>,
    .xSync = passOn<&sqlite3_io_methods::xSync>,
    .xFileSize = passOn<&sqlite3_io_methods::xFileSize>,
    .xLock = passOn<&sqlite3_io_methods::xLock>,
    .xUnlock = passOn<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = passOn<&sqlite3_io_methods::xCheckReservedLock>,
    .xFileControl = passOn<&sqlite3_io_methods::xFileControl>,
    .xSectorSize = passOn<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = passOn<&sqlite3_io_methods::xDeviceCharacteristics>,
    .xShmMap = passOn<&sqlite3_io_methods::xShmMap>,
    .xShmLock = passOn<&sqlite3_io_methods::xShmLock>,
    .xShmBarrier = passOn<&sqlite3_io_methods::xShmBarrier>,
    .xShmUnmap = passOn<&sqlite3_io_methods::xShmUnmap>,
};

int openChecked(sqlite3_vfs* /*self*/, const char* name, sqlite3_file* file, int flags, int* outFlags)
{
    sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
    if ((flags & SQLITE_OPEN_MAIN_DB) == 0)
        return system->xOpen(system, name, file, flags, outFlags);
    const int result = system->xOpen(system, name, innerFile(file), flags, outFlags);
    file->pMethods = result == SQLITE_OK ? &checkedMethods : nullptr;
    return result;
}

} // namespace

const char* checkedPagesFileSystem()
{
    static sqlite3_vfs fileSystem = [] {
        sqlite3_vfs copy = *sqlite3_vfs_find(nullptr);
        copy.szOsFile += sizeof(sqlite3_file);
        copy.zName = "rhodes-checked-pages";
        copy.xOpen = openChecked;
        return copy;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&fileSystem, 0);
    return fileSystem.zName;
}

} // namespace rhodes::storage
