#include "importers/feeds/data_feed.h"

#include "importers/feeds/plant/plant_feeds.h"
#include "importers/feeds/prometheus/scrape_feed.h"
#include "importers/feeds/prometheus/store_feed.h"
#include "importers/feeds/prometheus/write_receiver.h"

#include <condition_variable>
#include <mutex>

namespace rhodes {

std::span<const FeedType> feedTypes()
{
    static const std::vector<FeedType> types{
        {"prometheus", "Prometheus query API", "http://localhost:9090", {"selector", "every", "tenant"}, makeStoreFeed},
        {"scrape", "Exporter to scrape", "http://localhost:9400/metrics", {"selector", "every"}, makeScrapeFeed},
        {"listen", "Remote-write receiver", "127.0.0.1:9201", {"selector"}, makeWriteReceiver},
        {"mqtt", "MQTT broker", "mqtt://localhost:1883", {"topics", "dsx"}, makeMqttFeed},
        {"redfish", "Redfish service", "https://cdu-1.example", {"every", "object", "sensors"}, makeRedfishFeed},
        {"modbus",
         "Modbus TCP with SunSpec",
         "battery-1.example:502",
         {"every", "object", "unit_id", "invert", "registers"},
         makeModbusFeed},
    };
    return types;
}

const FeedType& feedType(std::string_view word)
{
    std::vector<std::string> words;
    for (const FeedType& type : feedTypes()) {
        if (type.word == word)
            return type;
        words.push_back(type.word);
    }
    throw Error(unknownName("type of feed", word, words));
}

bool pause(Duration duration, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
    return !stop.stop_requested();
}

void pollEvery(Duration interval, const std::stop_token& stop, const std::function<void()>& poll)
{
    const auto start = std::chrono::steady_clock::now();
    do
        poll();
    while (pause(std::chrono::ceil<Duration>(interval - (std::chrono::steady_clock::now() - start) % interval), stop));
}

} // namespace rhodes
