#pragma once

#include "importers/feeds/data_feed.h"
#include "importers/feeds/http/http_client.h"

namespace rhodes {

struct MqttMessage {
    std::string_view topic;
    std::string_view payload;
    bool isRetained = false; ///< The broker kept it from some earlier time.
};

/// One connection to a broker, in MQTT 3.1.1. It has no way to publish: a message can shut a rack off.
struct MqttSubscription {
    Url broker;
    Access access;
    std::vector<std::string> filters;
    std::function<void(const MqttMessage&)> onMessage;
    std::function<void(const std::string& filter)> onRefused;
    /// Called several times a second, between messages.
    std::function<void()> onTurn;
};

/// Until a stop is requested. Throws Error when the connection fails or every filter is refused, and
/// passes on what the callbacks throw.
void subscribe(const MqttSubscription& subscription, const std::stop_token& stop);

} // namespace rhodes
