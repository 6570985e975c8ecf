#pragma once

#include "importers/ingest/column_map.h"
#include "importers/ingest/evidence.h"
#include "importers/ingest/ingest.h"
#include "importers/tables/table.h"

namespace rhodes {

bool isNvidiaSmi(const Table& table);

/// Adds to the map what the user left open, and notes each GPU's PCI address. Gives the table to read, which
/// has a column for the GPU's index even if the file has none. Throws Error or IngestQuestion.
std::unique_ptr<Table> prepareNvidiaSmi(std::unique_ptr<Table> table, std::vector<MapEntry>& map,
                                        const IngestOptions& options, Evidence& evidence);

} // namespace rhodes
