#pragma once

#include "importers/ingest/evidence.h"

namespace rhodes {

/// How long a sample stays fresh, so that an hourly log is not stale for most of each hour. The
/// quickest series decides: to call a value stale too soon is no false picture, and too late is one.
Duration holdingTime(std::span<const LoggedSeries* const> series, const MetricRegistry& metrics);

/// For each series, whether it was logged on each change of value, as building-management systems do,
/// so that a value holds until the next. Unless told, it goes by their uneven steps.
std::vector<bool> findChangeOfValue(std::span<const LoggedSeries> series, const MetricRegistry& metrics,
                                    std::optional<bool> told);

} // namespace rhodes
