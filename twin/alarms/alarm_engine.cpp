#include "twin/alarms/alarm_engine.h"

#include "twin/recording/recording.h"

#include <algorithm>
#include <utility>

namespace rhodes {

AlarmEngine::AlarmEngine(std::vector<Rule> rules, const AlarmList& earlier)
    : m_rules(std::move(rules)), m_metrics(metricsOf(m_rules)), m_earlier(earlier.alarms), m_ledger(earlier)
{
}

std::optional<Time> AlarmEngine::time() const
{
    return m_frame ? std::optional(m_frame->time()) : std::nullopt;
}

void AlarmEngine::update(const FramePtr& frame)
{
    bool changed = !m_frame || m_frame->sitePtr() != frame->sitePtr();
    if (!m_frame) {
        watch(frame->site());
        for (const Alarm& alarm : std::exchange(m_earlier, {}))
            expect(alarm, *frame);
    } else if (changed) {
        for (Watch& watch : m_watches)
            watch.moveTo(m_frame->site(), frame->site());
    }
    changed |= m_frame && frame->time() < m_frame->time(); // The clock was set back.
    m_frame = frame;
    for (Watch& watch : m_watches)
        changed |= watch.update(*frame);
    if (changed || frame->time() >= m_regroupAt)
        regroup();
    settle();
}

void AlarmEngine::approach(const Recording& recording, Time time)
{
    const Time after = m_frame ? m_frame->time() + std::chrono::seconds(10) : recording.span().from;
    for (const int seconds : {1920, 960, 480, 240, 150, 90, 60, 30}) {
        if (const Time step = time - std::chrono::seconds(seconds); step >= after)
            update(recording.frameAt(step, m_metrics));
    }
}

void AlarmEngine::signal(const std::string& rule, std::span<const Signal> signals)
{
    std::vector<Finding> findings;
    if (const auto found = std::ranges::find(m_rules, rule, &Rule::name); found != m_rules.end()) {
        for (const Signal& signal : signals) {
            findings.push_back({.key = {rule, signal.subject, "/"},
                                .priority = found->priority,
                                .since = signal.since,
                                .title = found->says,
                                .place = signal.subject,
                                .note = signal.note,
                                .runbook = found->runbook});
        }
    }
    if (!m_signalled.contains(rule) || m_signalled[rule].size() != findings.size())
        m_regroupAt = Time::min();
    m_signalled[rule] = std::move(findings);
}

void AlarmEngine::setForeignAlerts(std::vector<Finding> alerts)
{
    const auto [entry, isNew] = m_signalled.try_emplace(std::string(foreignRule));
    if (isNew || entry->second != alerts)
        m_regroupAt = Time::min();
    entry->second = std::move(alerts);
}

void AlarmEngine::decide(const Decision& decision)
{
    m_ledger.merge(decision, m_frame->time());
}

void AlarmEngine::end(Decision::Action action, const AlarmKey& key, const std::string& by)
{
    m_ledger.end(action, key, by, m_frame->time());
}

AlarmListPtr AlarmEngine::list()
{
    settle();
    return m_ledger.list(m_frame->time());
}

void AlarmEngine::watch(const Site& site)
{
    for (const Rule& rule : m_rules) {
        if (rule.test != Rule::Test::Signal)
            m_watches.emplace_back(rule, site);
    }
}

void AlarmEngine::expect(const Alarm& alarm, const Frame& frame)
{
    const auto place = frame.site().find(alarm.key.object);
    for (std::size_t index = 0; index < m_watches.size() && place && !alarm.returned; ++index) {
        const Rule& rule = m_watches[index].rule();
        if (rule.name == alarm.key.rule && alarm.key.subject.starts_with(frame.metrics()[rule.metric].name)) {
            m_watches[index].expect(frame.site().key(*place), alarm.since);
            m_grouping.expect({alarm.key, index, frame.site().key(*place), alarm.since, alarm.since});
        }
    }
}

void AlarmEngine::regroup()
{
    // The values in the findings move even while no condition begins or ends.
    m_regroupAt = m_frame->time() + std::chrono::seconds(3);
    m_maintained = m_ledger.maintained(m_frame->time());
    std::vector<ObjectId> maintained;
    for (const std::string& name : m_maintained) {
        if (const auto object = m_frame->site().find(name))
            maintained.push_back(*object);
    }
    std::vector<Finding> signalled;
    for (const auto& entry : m_signalled)
        signalled.insert(signalled.end(), entry.second.begin(), entry.second.end());

    // Readings that went stale after a feed was last heard are that feed's.
    std::vector<Finding> findings;
    m_beneathSignals.clear();
    for (Finding& finding : m_grouping.find(*m_frame, m_watches, maintained)) {
        const bool isStale = std::ranges::find(m_rules, finding.key.rule, &Rule::name)->test == Rule::Test::Stale;
        const auto feed = std::ranges::find_if(signalled, [&](const Finding& signal) {
            return isStale && signal.key.rule == "feed-silent" && signal.since <= finding.since &&
                   finding.since < signal.since + std::chrono::minutes(10);
        });
        if (feed == signalled.end()) {
            findings.push_back(std::move(finding));
            continue;
        }
        feed->consequences.push_back({finding.priority, finding.title});
        feed->priority = std::min(feed->priority, finding.priority);
        feed->count += finding.count;
        if (feed->object.empty())
            feed->object = finding.object;
        m_beneathSignals.push_back(finding.key);
    }
    std::ranges::move(signalled, std::back_inserter(findings));
    m_ledger.take(std::move(findings), [this](const AlarmKey& key) { return whyAbsent(key); }, m_frame->time());
}

void AlarmEngine::settle()
{
    if (m_maintained != m_ledger.maintained(m_frame->time()))
        regroup();
    m_ledger.settle(m_frame->time(), [&site = m_frame->site()](const std::string& outer, const std::string& inner) {
        const auto place = site.find(outer);
        const auto object = inner.empty() ? std::nullopt : site.find(inner);
        return place && object && site.contains(*place, *object);
    });
}

Ledger::Absence AlarmEngine::whyAbsent(const AlarmKey& key) const
{
    if (m_grouping.wasAbsorbed(key) || std::ranges::count(m_beneathSignals, key) > 0)
        return Ledger::Absence::Absorbed;
    const auto rule = std::ranges::find(m_rules, key.rule, &Rule::name);
    const bool isSignal = key.rule == foreignRule || (rule != m_rules.end() && rule->test == Rule::Test::Signal);
    const bool isAwaited = isSignal ? !m_signalled.contains(key.rule) : m_grouping.awaits(key);
    return isAwaited ? Ledger::Absence::Unknown : Ledger::Absence::Returned;
}

AlarmListPtr alarmsThrough(const Recording& recording, std::vector<Rule> rules, TimeRange range,
                           const Progress& progress)
{
    constexpr int mostSteps = 500;
    const Duration step = std::max<Duration>(std::chrono::seconds(5),
                                             std::chrono::ceil<std::chrono::seconds>(range.length() / mostSteps));
    AlarmEngine engine(std::move(rules));
    engine.approach(recording, range.from);
    for (Time time = range.from; time < range.to; time += step) {
        progress.advance(toSeconds(time - range.from) / toSeconds(range.length()));
        engine.update(recording.frameAt(time, engine.metrics()));
    }
    engine.update(recording.frameAt(range.to, engine.metrics()));
    return engine.list();
}

} // namespace rhodes
