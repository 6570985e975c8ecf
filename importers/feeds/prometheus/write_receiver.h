#pragma once

#include "importers/feeds/data_feed.h"

namespace rhodes {

/// Takes Prometheus remote write at /api/v1/write, and answers /healthz and /metrics.
std::unique_ptr<DataFeed> makeWriteReceiver(const FeedSpec& spec, const Bindings& bindings);

} // namespace rhodes
