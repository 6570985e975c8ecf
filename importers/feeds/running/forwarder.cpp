#include "importers/feeds/running/forwarder.h"

#include "importers/feeds/prometheus/own_series.h"
#include "importers/feeds/prometheus/remote_write.h"
#include "twin/core/text.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t samplesPerRequest = 10'000;
constexpr std::size_t mostWaitingSamples = 8'000'000; // 256 MB

} // namespace

Forwarder::Forwarder(const FeedSpec& spec, const Hub& hub)
    : m_client(spec.address(), spec.access), m_hub(hub), m_thread([this](const std::stop_token& stop) { run(stop); })
{
}

bool Forwarder::isReadBy(const FeedSpec& feed) const
{
    return feed.type == "prometheus" &&
           Url::parse(feed.address(), {"http", "https"}).origin() == m_client.url().origin();
}

void Forwarder::add(const Source& source, std::span<const KeyedSample> samples)
{
    const std::scoped_lock lock(m_mutex);
    m_waitingCount += samples.size();
    while (!samples.empty()) {
        const auto part = samples.first(std::min(samples.size(), samplesPerRequest));
        m_queue.push_back({source.origin, source.holdsFor, {part.begin(), part.end()}});
        samples = samples.subspan(part.size());
    }
    for (; m_waitingCount > mostWaitingSamples && !m_queue.empty(); m_queue.pop_front()) {
        m_waitingCount -= m_queue.front().samples.size();
        m_lostCount += m_queue.front().samples.size();
        if (m_problem.empty())
            m_problem = "it takes samples more slowly than they come";
    }
    m_changed.notify_all();
}

std::string Forwarder::problem() const
{
    const std::scoped_lock lock(m_mutex);
    if (m_problem.empty())
        return {};
    return fmt::format("cannot forward to {}: {}{}", m_client.url().origin(), m_problem,
                       m_lostCount > 0 ? "; some samples will not reach it" : "");
}

void Forwarder::finish()
{
    std::unique_lock lock(m_mutex);
    for (std::size_t before = 0; m_waitingCount != 0 && m_waitingCount != before;) {
        before = m_waitingCount;
        m_changed.wait_for(lock, 5s, [&] { return m_waitingCount != before; });
    }
    lock.unlock();
    m_thread = {};
    if (const std::uint64_t unsent = m_lostCount + m_waitingCount; unsent > 0)
        throw Error(fmt::format("{} did not reach {}{}{}", counted(std::int64_t(unsent), "sample", "samples"),
                                m_client.url().origin(), m_problem.empty() ? "" : ": ", m_problem));
}

void Forwarder::run(const std::stop_token& stop)
{
    const std::string& path = m_client.url().path;
    HttpRequest request{.method = "POST",
                        .path = path.size() > 1 ? path : "/api/v1/write",
                        .headers = {{"Content-Encoding", "snappy"}, {"X-Prometheus-Remote-Write-Version", "0.1.0"}},
                        .contentType = "application/x-protobuf"};
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [&] { return !m_queue.empty(); }) && !stop.stop_requested()) {
        std::vector<Batch> batches;
        std::size_t count = 0;
        for (; count < samplesPerRequest && !m_queue.empty(); m_queue.pop_front())
            count += batches.emplace_back(std::move(m_queue.front())).samples.size();
        lock.unlock();
        request.body = encode(batches, stop);
        for (Duration delay = 250ms; !send(request, count, stop) && pause(delay, stop);)
            delay = std::min<Duration>(2 * delay, 4s);
        lock.lock();
    }
}

std::string Forwarder::encode(std::span<const Batch> batches, const std::stop_token& stop) const
{
    WriteRequestWriter writer;
    SitePtr site = m_hub.site();
    for (const Batch& batch : batches) {
        const std::string holdsFor = fmt::format("{}", toSeconds(batch.holdsFor));
        for (const KeyedSample& sample : batch.samples) {
            // A new host is in the next revision.
            while (!site->find(sample.object) && pause(20ms, stop))
                site = m_hub.site();
            if (stop.stop_requested())
                return {};
            const Metric& metric = (*m_hub.metrics())[sample.metric];
            const std::string name = own_series::nameOf(metric);
            const Address address = addressOf(*site, *site->find(sample.object));
            const std::string index = address.index ? std::to_string(*address.index) : "";
            std::vector<Label> labels{
                {nameLabel, name},
                {own_series::indexLabel, index},
                {own_series::objectLabel, address.names.front()},
                {own_series::holdsForLabel, batch.holdsFor > metric.staleAfter ? holdsFor.c_str() : ""},
                {own_series::originLabel, batch.origin == Origin::Simulated ? own_series::simulated : ""}};
            std::erase_if(labels, [](const Label& label) { return label.value.empty(); });
            writer.add(labels, sample.time, sample.value);
        }
    }
    return writer.take();
}

/// False where it should be tried again.
bool Forwarder::send(const HttpRequest& request, std::size_t sampleCount, const std::stop_token& stop)
{
    std::string problem;
    bool isSettled = false;
    try {
        const HttpReply reply = m_client.send(request, stop);
        problem = reply.isSuccess() ? "" : "it answered " + reply.problem();
        // These refuse the samples themselves. Any other refusal, such as of a token, can be put right.
        isSettled = reply.isSuccess() || reply.status == 400 || reply.status == 409 || reply.status == 413;
    } catch (const Cancelled&) {
        return false;
    } catch (const Error& error) {
        problem = error.what();
    }
    const std::scoped_lock lock(m_mutex);
    m_problem = problem;
    if (isSettled) {
        m_waitingCount -= sampleCount;
        m_lostCount += problem.empty() ? 0 : sampleCount;
        m_changed.notify_all();
    }
    return isSettled;
}

} // namespace rhodes
