#include "importers/feeds/plant/dsx_points.h"
#include "importers/feeds/plant/plant_feeds.h"
#include "importers/feeds/plant/topic_map.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

class MqttFeed : public DataFeed {
public:
    MqttFeed(const FeedSpec& spec, const Bindings& bindings)
        : m_subscription{Url::parse(spec.address(), {"mqtt", "mqtts", "tcp", "ssl", ""}), spec.access},
          m_topics(spec, bindings, longestDsxSilence), m_dsx(bindings)
    {
        const std::string& scheme = m_subscription.broker.scheme;
        if (!spec.access.fingerprint.empty())
            throw Error("a broker is known by its authority, so give ca_file in place of fingerprint");
        if (scheme != "mqtts" && scheme != "ssl" && !(spec.access.caFile.empty() && spec.access.keyFile.empty()))
            throw Error("certificates are for TLS, so the address must start with mqtts://");
        m_subscription.filters = m_topics.filters();
        if (const Yaml* dsx = spec.setting("dsx"); dsx == nullptr || dsx->flag())
            std::ranges::copy(DsxPoints::filters(), std::back_inserter(m_subscription.filters));
        if (m_subscription.filters.empty())
            throw Error(R"(without DSX, the feed needs some "topics")");
    }

    void run(Intake& intake, const std::stop_token& stop) override
    {
        m_subscription.onMessage = [&](const MqttMessage& message) { take(message, intake); };
        m_subscription.onRefused = [&](const std::string& filter) {
            intake.noteError(fmt::format("the broker refused the subscription to {}", filter));
        };
        m_subscription.onTurn = [&] { deliver(intake); };
        subscribe(m_subscription, stop);
    }

    Duration longestSilence() const override { return longestDsxSilence; }

private:
    void take(const MqttMessage& message, Intake& intake)
    {
        constexpr std::size_t mostPayloadBytes = 1 << 18;
        constexpr std::size_t mostTopicBytes = 1024;
        try {
            if (message.payload.size() > mostPayloadBytes || message.topic.size() > mostTopicBytes)
                throw Error("the message is past the limit of 256 KiB, or its topic past 1 KiB");
            const std::size_t before = m_samples.size();
            const bool isMapped = m_topics.take(message, intake, m_samples);
            if (!m_dsx.take(message, intake, m_samples) && !isMapped)
                intake.noteUnbound(message.topic, 1);
            // What the broker merely kept shows life only where it is recent.
            m_showsLife |= !message.isRetained && !message.payload.empty();
            for (const KeyedSample& sample : std::span(m_samples).subspan(before))
                m_showsLife |= sample.time > intake.now() - longestSilence();
        } catch (const Error& error) {
            intake.noteError(fmt::format("{:.200}: {}", message.topic, error.what()));
        }
    }

    void deliver(Intake& intake)
    {
        constexpr std::size_t mostHeldSamples = 100'000;
        if (!std::exchange(m_showsLife, false) && m_samples.size() < mostHeldSamples)
            return;
        try {
            intake.pour(std::exchange(m_samples, {}));
        } catch (const Overloaded& error) {
            intake.noteError(error.what());
        }
    }

    MqttSubscription m_subscription;
    TopicMap m_topics;
    DsxPoints m_dsx;
    std::vector<KeyedSample> m_samples;
    bool m_showsLife = false;
};

} // namespace

std::unique_ptr<DataFeed> makeMqttFeed(const FeedSpec& spec, const Bindings& bindings)
{
    return std::make_unique<MqttFeed>(spec, bindings);
}

} // namespace rhodes
