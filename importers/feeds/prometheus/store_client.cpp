#include "importers/feeds/prometheus/store_client.h"

#include "importers/feeds/prometheus/exposition.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/format.h>
#include <simdjson.h>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostQueryReplyBytes = std::size_t(512) << 20;

std::string inSeconds(Time time)
{
    return fmt::format("{:.3f}", toSeconds(time.time_since_epoch()));
}

QJsonObject smallReply(const HttpReply& reply)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(reply.body)).object();
}

void readStoredSeries(simdjson::ondemand::object stored, TimeRange range, SeriesBinder& binder, SeriesCursors* cursors)
{
    std::vector<Label> labels;
    SeriesId id = 0;
    for (simdjson::ondemand::field label : stored["metric"].get_object()) {
        const std::string_view name = label.unescaped_key();
        labels.push_back({name, label.value().get_string()});
        id += seriesId(labels.back().value, seriesId(name)); // A sum, since stores list labels in any order.
    }
    const BoundSeries series = binder.find(std::max<SeriesId>(id, 1), [&] { return Labels(labels); });
    Time uncounted = Time::min();
    Time& newest = cursors != nullptr ? cursors->try_emplace(id, Time::min()).first->second : uncounted;
    auto values = stored["values"];
    if (values.error() == simdjson::NO_SUCH_FIELD)
        return; // A native histogram.
    for (simdjson::ondemand::array pair : values.get_array()) {
        double seconds = missingValue;
        std::optional<double> value;
        for (auto item : pair) {
            if (std::isnan(seconds))
                seconds = item.get_double();
            else
                value = parseSampleValue(item.get_string());
        }
        if (!value || !(std::abs(seconds) < 1e12))
            throw Error("a sample in the reply is not a time and a number");
        if (const Time time(fromSeconds(seconds)); range.contains(time) && time > newest)
            binder.add(series, newest = time, *value);
    }
}

} // namespace

std::vector<std::string> readQueryReply(std::string& json, TimeRange range, SeriesBinder& binder,
                                        SeriesCursors* cursors)
{
    json.reserve(json.size() + simdjson::SIMDJSON_PADDING);
    std::vector<std::string> warnings;
    try {
        simdjson::ondemand::parser parser;
        simdjson::ondemand::document reply = parser.iterate(json.data(), json.size(), json.capacity());
        bool hasData = false;
        for (simdjson::ondemand::field field : reply.get_object()) {
            if (field.key() == "data") {
                hasData = true;
                for (simdjson::ondemand::object stored : field.value()["result"].get_array())
                    readStoredSeries(stored, range, binder, cursors);
            } else if (field.key() == "warnings") {
                for (const std::string_view warning : field.value().get_array())
                    warnings.emplace_back(warning);
            }
        }
        if (hasData)
            return warnings;
    } catch (const simdjson::simdjson_error&) { // NOLINT(bugprone-empty-catch): reported below.
    }
    throw Error("the reply is not that of a Prometheus query API");
}

StoreClient::StoreClient(const FeedSpec& spec, const Bindings& bindings)
    : m_client(spec.address(), spec.access), m_binder(bindings, spec.selector)
{
}

std::vector<std::string> StoreClient::seriesNames(TimeRange range, const std::stop_token& stop)
{
    std::string path = m_client.url().pathTo("/api/v1/label/__name__/values");
    path += path.find('?') == std::string::npos ? '?' : '&';
    const HttpReply reply = m_client.send(
        {.path = path + formEncoded({{"start", inSeconds(range.from)}, {"end", inSeconds(range.to)}})}, stop);
    const QJsonValue stored = smallReply(reply).value("data");
    std::vector<std::string> names = m_binder.names();
    // A gateway may allow queries alone. Each name is then asked for, and any real trouble shows there.
    if (!reply.isSuccess() || !stored.isArray())
        return names;
    std::vector<std::string> present;
    for (const auto& name : stored.toArray()) {
        if (std::string text = name.toString().toStdString(); std::ranges::binary_search(names, text))
            present.push_back(std::move(text));
    }
    return present;
}

std::size_t StoreClient::read(const std::string& name, TimeRange range, Intake& intake, const std::stop_token& stop,
                              SeriesCursors* cursors)
{
    // Stores differ on whether a window has its start, so it is a little longer, and trimmed on reading.
    const std::string query = fmt::format("{}[{}s]", m_binder.selector().queryFor(name), range.length() / 1s + 2);
    const bool canSplit = range.length() > 5s;
    HttpReply reply{.status = 422};
    try {
        reply = m_client.send(
            {.method = "POST",
             .path = m_client.url().pathTo("/api/v1/query"),
             .contentType = "application/x-www-form-urlencoded",
             .body = formEncoded(
                 {{"query", query}, {"time", inSeconds(range.to)}, {"nocache", "1"}, {"latency_offset", "1ms"}}),
             .mostReplyBytes = mostQueryReplyBytes,
             .timeout = 2min},
            stop);
    } catch (const ReplyTooLarge&) {
        if (!canSplit)
            throw;
    }
    // That is the answer to a query past the store's limit of samples.
    if (reply.status == 422 && canSplit) {
        const Time middle = range.from + range.length() / 2;
        const std::size_t count = read(name, {range.from, middle}, intake, stop, cursors);
        return count + read(name, {middle, range.to}, intake, stop, cursors);
    }
    if (!reply.isSuccess()) {
        const QString cause =
            reply.status == 401 || reply.status == 403 ? "" : smallReply(reply).value("error").toString();
        throw Error(fmt::format("{} answered {}{}{:.300}", nameOfStore(), reply.problem(), cause.isEmpty() ? "" : ": ",
                                cause.toStdString()));
    }

    m_binder.begin(intake);
    try {
        for (const std::string& warning : readQueryReply(reply.body, range, m_binder, cursors))
            intake.noteError(fmt::format("{} warns: {:.300}", nameOfStore(), warning));
    } catch (const Overloaded&) {
        throw;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", nameOfStore(), error.what()));
    }
    try {
        return m_binder.deliver();
    } catch (const TooManyHosts& refusal) {
        intake.noteError(refusal.what());
        return 0;
    }
}

} // namespace rhodes
