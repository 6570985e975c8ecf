#pragma once

#include "importers/ingest/evidence.h"
#include "importers/ingest/ingest.h"
#include "importers/tables/table.h"

namespace rhodes {

/// Its Xids and other faults as events, and the health that they imply. Throws Error or IngestQuestion.
Evidence readKernelLog(TextFile file, const IngestOptions& options, const MetricRegistry& metrics,
                       const GpuAddresses& gpus);

} // namespace rhodes
