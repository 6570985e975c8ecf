#include "tests/support/test_suite.h"
#include "twin/causes/explanation.h"
#include "twin/simulator/simulator.h"
#include "twin/site/site_file.h"

#include <random>

using namespace rhodes;
using namespace std::chrono_literals;

namespace {

/// A simulated incident as an investigator would meet it: no causes, clocks up to 3 s out, a sixth of
/// the events lost, three other real faults, and twenty stray warnings.
class Incident {
public:
    Incident(const SitePtr& site, std::uint32_t seed) : evidence{site}, m_random(seed)
    {
        while (!simulate()) {
        }
        blur();
    }

    Happenings evidence;
    Event root;
    Event symptom;

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }

    ObjectId anyOf(const std::vector<Kind>& kinds)
    {
        const auto objects = evidence.site->objects(kinds[below(kinds.size())]);
        return objects.empty() ? anyOf(kinds) : objects[below(objects.size())];
    }

    /// False where the fault led to no further trouble.
    bool simulate()
    {
        using enum Kind;
        Simulator simulator(evidence.site, {}, {.step = 10s, .randomFaults = false});
        const ObjectId culprit = anyOf({Grid, Transformer, Breaker, Switchgear, Busway, Ups, Chiller, Loop, Cdu, Pump,
                                        Switch, Server, Gpu, Rack, Tray});
        const Action action = evidence.site->kind(culprit) == Cdu && below(2) == 0 ? Action::Leak : Action::Fail;
        simulator.intervene({action, culprit, 6, std::chrono::seconds(300 + below(300))});
        for (int other = 0; other < 3; ++other)
            simulator.intervene({.object = anyOf({Gpu, Link, Pump, Server}), .at = std::chrono::seconds(below(1200))});
        while (simulator.now() < simulator.start() + 25min)
            simulator.step();
        evidence.events = simulator.takeEvents();
        evidence.jobs = simulator.takeJobs();

        std::map<EventId, Event> firstCauses;
        std::vector<Event> effects;
        for (const Event& event : evidence.events) {
            const Event first = firstCauses[event.id] = event.cause ? firstCauses.at(*event.cause) : event;
            if (first.object == evidence.site->key(culprit) && event.object != first.object &&
                event.severity != Severity::Info)
                effects.push_back(event);
        }
        if (effects.empty())
            return false;
        // Jobs are few among the effects, but are what people ask about.
        if (below(2) == 0 && std::ranges::any_of(effects, [](const Event& one) { return one.object.kind == Job; }))
            std::erase_if(effects, [](const Event& one) { return one.object.kind != Job; });
        symptom = effects[below(effects.size())];
        root = firstCauses.at(symptom.id);
        return true;
    }

    void blur()
    {
        auto& events = evidence.events;
        std::erase_if(events,
                      [&](const Event& one) { return one.id != root.id && one.id != symptom.id && below(6) == 0; });
        for (int stray = 0; stray < 20; ++stray)
            events.push_back(
                {.id = {1'000'000 + stray},
                 .time = root.time - 10min + std::chrono::seconds(below(1500)),
                 .object = evidence.site->key({std::uint32_t(1 + below(evidence.site->objectCount() - 1))}),
                 .type = "stray",
                 .severity = Severity::Warning});
        for (Event& event : events) {
            event.cause.reset();
            event.time += Duration(below(6000)) - 3s;
        }
        std::ranges::stable_sort(events, {}, &Event::time);
    }

    std::mt19937 m_random;
};

} // namespace

class InferenceTest : public QObject {
    Q_OBJECT
private:
    Event trouble(std::int64_t id, std::string_view path, Duration at) const
    {
        return {{id}, Time(at), m_site->key(m_site->resolve(path)), "down", Severity::Critical};
    }

    const SitePtr m_site = loadSite("demo");

private Q_SLOTS:
    void theTrueRootComesFirst()
    {
        // The weights were chosen on the seeds up to 200.
        constexpr std::uint32_t firstSeed = 1001;
        int right = 0;
        for (std::uint32_t seed = firstSeed; seed < firstSeed + 200; ++seed) {
            const Incident incident(m_site, seed);
            const Explanation found = explain(incident.evidence, incident.symptom.id);
            right += found.chains.front().events.front().object == incident.root.object ? 1 : 0;
        }
        qInfo("the true root came first in %d of 200 cases", right);
        QCOMPARE_GE(right, 180);
    }

    void anUnrelatedFaultExplainsNothing()
    {
        const Happenings happenings{m_site,
                                    {trouble(1, "building/hall-1/array-2/rack-1/cdu", 0s),
                                     trouble(2, "building/hall-1/array-1/rack-1/server-1", 20s)}};
        QCOMPARE(explain(happenings, {2}).grounds, Explanation::Grounds::Unknown);
        const Explanation overruled = explain(happenings, {2}, EventId{1});
        QCOMPARE(overruled.grounds, Explanation::Grounds::Author);
        QCOMPARE(overruled.chains.front().events.front().id, EventId{1});
        QCOMPARE(overruled.chains.front().events.back().id, EventId{2});
    }

    void serversThatFallTogetherPointAtWhatTheyShare()
    {
        Happenings happenings{m_site};
        for (int rack = 1; rack <= 8; ++rack)
            happenings.events.push_back(
                trouble(rack, "building/hall-1/array-2/rack-" + std::to_string(rack) + "/server-1", rack * 1s));
        const ObjectKey suspect = explain(happenings, {5}).chains.front().silentSuspect.value();
        QVERIFY(m_site->path(m_site->find(suspect).value()).starts_with("building/hall-1/array-2/busway"));
    }
};

RHODES_TEST(InferenceTest)
#include "inference_test.moc"
