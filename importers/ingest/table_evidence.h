#pragma once

#include "importers/ingest/evidence.h"
#include "importers/ingest/table_layout.h"

namespace rhodes {

/// Reads a table of samples or events. Throws Error or IngestQuestion.
Evidence readTableEvidence(TextFile file, const IngestOptions& options, const MetricRegistry& metrics,
                           const Bindings& bindings, const Progress& progress);

} // namespace rhodes
