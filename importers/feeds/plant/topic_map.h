#pragma once

#include "importers/feeds/plant/combiner.h"
#include "importers/feeds/plant/json_fields.h"
#include "importers/feeds/plant/mqtt_client.h"

namespace rhodes {

/// Reads topics that follow no schema, by the `mqtt` bindings and those in the feed's own `topics`.
class TopicMap {
public:
    /// Throws Error.
    TopicMap(const FeedSpec& spec, const Bindings& bindings, Duration longestSilence);

    std::vector<std::string> filters() const;
    /// Adds a sample for each binding of the topic. False where it has none. Throws Error for a bad payload.
    bool take(const MqttMessage& message, Intake& intake, std::vector<KeyedSample>& samples);

private:
    struct Binding {
        std::vector<std::string> levels; ///< A word, "+", "#", or "{name}", which is a "+" that gives a label.
        std::string field;
        std::string timeField;
        AddressRule address;
        ValueRule value;
    };

    std::vector<Binding> m_bindings;
    Combiner m_combiner;
};

} // namespace rhodes
