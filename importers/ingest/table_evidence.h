#pragma once

#include "importers/ingest/evidence.h"
#include "importers/ingest/ingest.h"

namespace rhodes {

/// Reads a table of samples or events. Throws Error or IngestQuestion.
Evidence readTableEvidence(const std::filesystem::path& file, const IngestOptions& options,
                           const MetricRegistry& metrics, const Progress& progress);

} // namespace rhodes
