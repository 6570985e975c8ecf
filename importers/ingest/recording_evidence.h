#pragma once

#include "importers/ingest/evidence.h"

namespace rhodes {

/// Another recording, with its objects named as `site` will know them best. Throws Error.
Evidence readRecordingEvidence(const std::filesystem::path& file, const RecordingPtr& recording, const Site& site);

} // namespace rhodes
