#include "importers/feeds/plant/combiner.h"
#include "importers/feeds/plant/plant_feeds.h"
#include "importers/feeds/plant/redfish_service.h"
#include "twin/core/text.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

constexpr Duration rediscoverEvery = 10min;

class RedfishFeed : public DataFeed {
public:
    RedfishFeed(const FeedSpec& spec, const Bindings& bindings)
        : m_service(spec), m_every(spec.every.value_or(10s)), m_metrics(bindings.metrics())
    {
        if (const Yaml* object = spec.setting("object"))
            m_object = object->located([&] { return NameTemplate(object->text()); });
        for (const BindingEntry& entry :
             bindings.section("redfish", {"path", "property", "where"}, spec.setting("sensors"))) {
            for (const Yaml& path : entry.at("path").items()) {
                std::string_view links = path.text();
                if (constexpr std::string_view root = "/redfish/v1/"; links.starts_with(root))
                    links.remove_prefix(root.size());
                const auto steps = split(links, '/');
                const Yaml* property = entry.find("property");
                m_bindings.push_back({{steps.begin(), steps.end()},
                                      property != nullptr ? property->text() : "Reading",
                                      Selector(entry),
                                      AddressRule(entry),
                                      ValueRule(entry, *m_metrics)});
            }
        }
    }

    void run(Intake& intake, const std::stop_token& stop) override
    {
        pollEvery(m_every, stop, [&] {
            m_service.forgetReplies();
            if (m_sensors.empty() || std::chrono::abs(intake.now() - m_discoveredAt) > rediscoverEvery)
                discover(intake, stop);
            poll(intake, stop);
        });
    }

    Duration longestSilence() const override { return 3 * m_every + 60s; }

private:
    struct Binding {
        std::vector<std::string> steps;
        std::string property;
        Selector where;
        AddressRule address;
        ValueRule value;
    };
    struct Sensor {
        const Binding* binding = nullptr;
        std::string uri;
        std::optional<ObjectKey> object;
    };

    void discover(Intake& intake, const std::stop_token& stop)
    {
        const std::vector<RedfishResource> cdus =
            m_service.follow(std::array<std::string, 3>{"ThermalEquipment", "CDUs", "*"}, stop);
        std::vector<Sensor> sensors;
        for (const Binding& binding : m_bindings) {
            for (RedfishResource& resource : m_service.follow(binding.steps, stop)) {
                LabelSet& labels = resource.labels;
                labels.set("host", m_service.url().host);
                labels.set("cdus", std::to_string(cdus.size()));
                if (cdus.size() == 1)
                    labels.set("cdu", cdus.front().labels.get("SerialNumber"));
                if (m_object)
                    labels.set("object", m_object->fill(labels.view()));
                const std::vector<Label> view = labels.view();
                if (binding.where.matches(view) &&
                    !jsonAt(m_service.get(resource.uri, stop), binding.property).isUndefined())
                    sensors.push_back(
                        {&binding, resource.uri, intake.find(binding.value.kind(), binding.address.fill(view))});
            }
        }
        if (sensors.empty())
            throw Error(fmt::format("{} has no Redfish resource that a binding names", m_service.url().origin()));
        m_sensors = std::move(sensors);
        m_discoveredAt = intake.now();
    }

    void poll(Intake& intake, const std::stop_token& stop)
    {
        const Time now = intake.now();
        Combiner combiner(m_metrics, longestSilence());
        std::map<std::pair<MetricId, ObjectKey>, KeyedSample> combined;
        for (const Sensor& sensor : m_sensors) {
            if (!sensor.object) {
                intake.noteUnmatched(1);
                continue;
            }
            const QJsonObject body = m_service.get(sensor.uri, stop);
            const QJsonValue property = jsonAt(body, sensor.binding->property);
            const QString state = body["Status"][u"State"].toString("Enabled");
            if (state == "Absent" || property == "Absent")
                continue;
            KeyedSample reading{sensor.binding->value.metric(), *sensor.object, now};
            try {
                if (body["ReadingTime"].isString())
                    reading.time = parseTime(body["ReadingTime"].toString().toStdString());
                reading.value = valueOf(*sensor.binding, body, state == "Enabled");
            } catch (const Error& error) {
                intake.noteError(fmt::format("{}: {}", sensor.uri, error.what()));
            }
            // One sensor may show in several places, and counts once.
            const QString source = property[u"DataSourceUri"].toString(QString::fromStdString(sensor.uri));
            combined[{reading.metric, reading.object}] = combiner.add(source.toStdString(), reading);
        }
        std::vector<KeyedSample> samples;
        for (const auto& [key, sample] : combined)
            samples.push_back(sample);
        if (!samples.empty())
            intake.pour(samples);
    }

    double valueOf(const Binding& binding, const QJsonObject& body, bool isEnabled) const
    {
        const QJsonValue property = jsonAt(body, binding.property);
        const ValueRule rule = binding.property == "Reading"
                                   ? binding.value.inUnit(body["ReadingUnits"].toString().toStdString())
                                   : binding.value;
        const double value = fromJson(rule, property.isObject() ? property[u"Reading"] : property);
        // Equipment that is not running measures nothing, and cannot vouch that all is well.
        const bool isTrouble = (*m_metrics)[rule.metric()].type == MetricType::State && value > 0;
        return isEnabled || isTrouble ? value : missingValue;
    }

    RedfishService m_service;
    Duration m_every;
    MetricsPtr m_metrics;
    std::optional<NameTemplate> m_object;
    std::vector<Binding> m_bindings;
    std::vector<Sensor> m_sensors;
    Time m_discoveredAt;
};

} // namespace

std::unique_ptr<DataFeed> makeRedfishFeed(const FeedSpec& spec, const Bindings& bindings)
{
    return std::make_unique<RedfishFeed>(spec, bindings);
}

} // namespace rhodes
