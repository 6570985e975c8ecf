#include "importers/feeds/plant/topic_map.h"

#include "twin/core/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <fmt/format.h>

namespace rhodes {
namespace {

bool isNamedLevel(std::string_view level)
{
    return level.starts_with('{') && level.ends_with('}');
}

std::vector<std::string> readTopicLevels(const Yaml& topic)
{
    std::vector<std::string> levels;
    for (const std::string_view level : split(topic.text(), '/')) {
        const bool isWildcard = level == "+" || level == "#" || isNamedLevel(level);
        if ((!isWildcard && level.find_first_of("+#{}") != std::string_view::npos) ||
            (!levels.empty() && levels.back() == "#"))
            topic.fail(R"(in a topic, "+" and "{name}" stand for one whole level, and "#" for all the rest)");
        levels.emplace_back(level);
    }
    return levels;
}

std::optional<std::vector<Label>> matchTopic(std::span<const std::string> pattern, std::string_view topic)
{
    const auto levels = split(topic, '/');
    std::vector<Label> labels{{"topic", topic}};
    for (std::size_t index = 0; index < pattern.size(); ++index) {
        const std::string_view wanted = pattern[index];
        if (wanted == "#")
            return labels;
        if (index == levels.size() || (wanted != levels[index] && wanted != "+" && !isNamedLevel(wanted)))
            return std::nullopt;
        if (isNamedLevel(wanted))
            labels.push_back({wanted.substr(1, wanted.size() - 2), levels[index]});
    }
    return levels.size() == pattern.size() ? std::optional(labels) : std::nullopt;
}

/// JSON of any kind, or else the text itself.
QJsonValue readPayload(std::string_view payload)
{
    const QByteArray bytes(payload.data(), qsizetype(payload.size()));
    const QJsonArray wrapped = QJsonDocument::fromJson('[' + bytes + ']').array();
    return wrapped.size() == 1 ? wrapped.first() : QJsonValue(QString::fromUtf8(bytes));
}

std::optional<Time> readPayloadTime(const QJsonValue& time)
{
    if (time.isString())
        return parseTime(time.toString().toStdString());
    if (!time.isDouble())
        return std::nullopt;
    // As seconds this is in the year 5138, and as milliseconds in 1973.
    constexpr double leastMilliseconds = 1e11;
    const double number = std::clamp(time.toDouble(), -1e15, 1e18);
    return Time(Duration(std::llround(number < leastMilliseconds ? number * 1000 : number)));
}

} // namespace

TopicMap::TopicMap(const FeedSpec& spec, const Bindings& bindings, Duration longestSilence)
    : m_combiner(bindings.metrics(), longestSilence)
{
    for (const BindingEntry& entry :
         bindings.section("mqtt", {"topic", "field", "time_field"}, spec.setting("topics"))) {
        const Yaml* field = entry.find("field");
        const Yaml* timeField = entry.find("time_field");
        m_bindings.push_back({readTopicLevels(entry.at("topic")), field != nullptr ? field->text() : "value",
                              timeField != nullptr ? timeField->text() : "timestamp", AddressRule(entry),
                              ValueRule(entry, *bindings.metrics())});
    }
}

std::vector<std::string> TopicMap::filters() const
{
    std::vector<std::string> filters;
    for (const Binding& binding : m_bindings) {
        std::vector<std::string> levels = binding.levels;
        std::ranges::replace_if(levels, isNamedLevel, "+");
        if (std::string filter = fmt::format("{}", fmt::join(levels, "/")); std::ranges::count(filters, filter) == 0)
            filters.push_back(std::move(filter));
    }
    return filters;
}

bool TopicMap::take(const MqttMessage& message, Intake& intake, std::vector<KeyedSample>& samples)
{
    const QJsonValue payload = readPayload(message.payload);
    LabelSet fields;
    fields.addFields(payload.toObject());
    bool isBound = false;
    for (const Binding& binding : m_bindings) {
        auto labels = matchTopic(binding.levels, message.topic);
        const QJsonValue value = payload.isObject() || payload.isArray() ? jsonAt(payload, binding.field) : payload;
        if (!labels || value.isUndefined())
            continue;
        isBound = true;
        const std::optional<Time> time =
            payload.isObject() ? readPayloadTime(jsonAt(payload, binding.timeField)) : std::nullopt;
        // An empty message only deletes a retained one, and a retained one without a time may be of any age.
        if (message.payload.empty() || (message.isRetained && !time))
            continue;
        std::ranges::copy(fields.view(), std::back_inserter(*labels));
        const auto object = intake.find(binding.value.kind(), binding.address.fill(*labels));
        const double number = fromJson(binding.value, value);
        if (std::isnan(number) && value.isString())
            intake.noteError(fmt::format(R"({}: "{:.40}" is neither a number nor one of the binding's "values")",
                                         message.topic, value.toString().toStdString()));
        if (object)
            samples.push_back(m_combiner.add(fmt::format("{}#{}", message.topic, binding.field),
                                             {binding.value.metric(), *object, time.value_or(intake.now()), number}));
        else
            intake.noteUnmatched(1);
    }
    return isBound;
}

} // namespace rhodes
