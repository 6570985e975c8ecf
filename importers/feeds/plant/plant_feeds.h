#pragma once

#include "importers/feeds/data_feed.h"

namespace rhodes {

/// Subscribes to the DSX building-management schema, and to any topics that are bound.
std::unique_ptr<DataFeed> makeMqttFeed(const FeedSpec& spec, const Bindings& bindings);

/// Polls one Redfish service for the resources that are bound.
std::unique_ptr<DataFeed> makeRedfishFeed(const FeedSpec& spec, const Bindings& bindings);

/// Polls one Modbus TCP unit for its SunSpec battery models, or for the registers that its entry lists.
std::unique_ptr<DataFeed> makeModbusFeed(const FeedSpec& spec, const Bindings& bindings);

} // namespace rhodes
