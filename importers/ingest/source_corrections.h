#pragma once

#include "importers/ingest/evidence.h"
#include "twin/recording/recording_writer.h"

namespace rhodes {

/// Applies new clock offsets to the recording's sources, and clears those that are to be read again. Gives
/// the files their offsets, and a sentence for each change. Throws Error.
std::vector<std::string> correctSources(RecordingWriter& writer, std::span<Evidence> files,
                                        const IngestOptions& options);

} // namespace rhodes
