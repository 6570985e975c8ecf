#pragma once

#include "importers/feeds/data_feed.h"

namespace rhodes {

/// Reads exporters directly, several at a time.
std::unique_ptr<DataFeed> makeScrapeFeed(const FeedSpec& spec, const Bindings& bindings);

} // namespace rhodes
