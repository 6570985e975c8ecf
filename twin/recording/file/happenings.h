#pragma once

#include "twin/recording/file/database.h"
#include "twin/recording/recording.h"

namespace rhodes::storage {

// The writing half of the tables of events, jobs and checkpoints. Recording has the reading half.

void insertEvent(Database& database, SourceId source, const Event& event);
void insertJob(Database& database, const Job& job);
void insertCheckpoint(Database& database, Time time, std::string_view compressed);

} // namespace rhodes::storage
