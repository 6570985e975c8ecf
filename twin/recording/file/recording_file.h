#pragma once

#include "twin/recording/file/database.h"

namespace rhodes::storage {

/// Opens a recording, first undoing any change to it that was interrupted. Throws Error for a file
/// that is no recording, is cut off or is of a newer version.
Database openRecordingFile(const std::filesystem::path& file, Database::Access access);

/// An empty database with the pages of a recording, and no journal on disk: after a failure it is discarded.
Database openBlankFile(const std::filesystem::path& file, std::string name);
void createTables(Database& blank);

bool hasRecordingHeader(const std::filesystem::path& file);

/// Throws Error while another program reads or writes a recording of this name.
void requireNotInUse(const std::filesystem::path& file);
/// Makes way for a new file of this name, if it is not in use.
void prepareToReplace(const std::filesystem::path& file);

} // namespace rhodes::storage
