#include "app/drawing/report/post_mortem.h"

#include "app/drawing/report/figures.h"
#include "app/drawing/trend_chart.h"
#include "twin/causes/explanation.h"
#include "twin/causes/impact.h"
#include "twin/core/text.h"
#include "twin/core/units.h"
#include "twin/recording/recorded_paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace rhodes {
namespace {

/// A narrow column can break it between the date and the time.
std::string tableTime(Time time)
{
    std::string text = formatTime(time);
    text.pop_back();
    return text.replace(text.find('T'), 1, " ");
}

std::string eventWords(const Event& event)
{
    return event.text.empty() ? event.type : event.text;
}

class Composer {
public:
    Composer(const Recording& recording, const PostMortemRequest& request, const Progress& progress)
        : m_recording(recording), m_request(request), m_paths(recording), m_incident(request.range)
    {
        const auto main = request.symptom ? std::nullopt : mainSymptom(recording, request.range);
        if (const auto symptom = main ? std::optional(main->id) : request.symptom) {
            m_explanation = explain(recording, *symptom,
                                    request.cause ? request.cause : verdictOn(recording, request.notes, *symptom));
            m_chain = m_explanation->chains.front().events;
            m_incident.from = std::clamp(m_chain.front().time, m_incident.from, m_incident.to - Duration(1));
        }
        m_impact = measureIncident(recording, m_incident, progress.part(0, 0.7));
    }

    Document compose(const Progress& progress)
    {
        m_document.title = fmt::format("Post-mortem: {}", m_recording.site()->title());
        addSummary();
        addStills();
        progress.advance(0.9);
        addCauses();
        addImpact();
        addCharts();
        addTimeline();
        addNotes();
        return std::move(m_document);
    }

private:
    std::string pathOf(const Event& event) const { return m_paths.path(event.object, event.time); }

    void addSummary()
    {
        std::vector<std::string> about = m_request.source.caveats();
        about.insert(about.begin(),
                     {m_request.source.badge(), m_request.source.caption,
                      fmt::format("{} to {}", formatTime(m_request.range.from), formatTime(m_request.range.to))});
        m_document.say(fmt::format("{}", fmt::join(about, " · ")));
        m_document.heading("Summary");
        if (m_chain.empty()) {
            m_document.say("The recording has no warning or critical event in this time.");
            return;
        }
        const Event& symptom = m_chain.back();
        m_document.say(fmt::format("At {}, {}: {}.", formatTime(symptom.time), pathOf(symptom), eventWords(symptom)));
        const Event& first = m_chain.front();
        const std::string cause = fmt::format("{} earlier, {}: {}.", formatDuration(abs(symptom.time - first.time)),
                                              pathOf(first), eventWords(first));
        using enum Explanation::Grounds;
        if (m_explanation->grounds == Unknown)
            m_document.say("Its cause is not known: no earlier event in the recording stands out.");
        else if (m_chain.size() > 1)
            m_document.say(fmt::format("{} first cause came {}",
                                       m_explanation->grounds == Known    ? "The simulator's"
                                       : m_explanation->grounds == Author ? "In the author's judgement, the"
                                                                          : "By inference, which can be wrong, the",
                                       cause));
        if (const auto suspect = m_explanation->chains.front().silentSuspect)
            m_document.say(
                fmt::format("Several like troubles began together at {}. Their objects all depend on {}, of which "
                            "there is no record; that is inferred.",
                            formatTime(first.time), m_paths.path(*suspect, first.time)));
    }

    void addStills()
    {
        StillCamera camera;
        const auto add = [&](ObjectKey subject, std::string caption) {
            m_document.blocks.emplace_back(Document::Picture{
                camera.take(m_recording, m_impact.worstMoment, subject, m_request.source.badge()), std::move(caption)});
        };
        add({}, "The site when the most was lost");
        if (!m_chain.empty() && m_chain.front().object.kind != Kind::Job && m_chain.front().object.kind != Kind::Site)
            add(m_chain.front().object, fmt::format("{} at that moment", pathOf(m_chain.front())));
    }

    void addEvents(std::span<const Event> events)
    {
        // A run of like events is one row, as when every server of a rack shuts down.
        Document::Table rows{{"Time (UTC)", "Event", "Object", "What happened"}};
        for (auto rest = events; !rest.empty();) {
            const Event& event = rest.front();
            const auto unlike = std::ranges::find_if(rest, [&](const Event& other) {
                return other.type != event.type || other.object.kind != event.object.kind ||
                       other.time - event.time > std::chrono::minutes(1);
            });
            const auto more = unlike - rest.begin() - 1;
            rows.rows.push_back({tableTime(event.time), std::to_string(event.id.number),
                                 pathOf(event) + (more > 0 ? fmt::format(" and {} more", withThousands(more)) : ""),
                                 eventWords(event)});
            rest = {unlike, rest.end()};
        }
        m_document.table(std::move(rows));
    }

    void addCauses()
    {
        if (!m_explanation)
            return;
        m_document.heading(m_explanation->grounds == Explanation::Grounds::Known ? "Causes"
                           : m_explanation->grounds == Explanation::Grounds::Author
                               ? "Causes, as the author judges them"
                               : "Causes, inferred");
        addEvents(m_chain);
        if (m_explanation->chains.size() > 1) {
            m_document.say("The candidates for the first cause, ranked by the three networks and the order of events:");
            Document::Table ranked{{"Weight", "Event", "Object", "What happened"}};
            for (const CauseChain& chain : m_explanation->chains)
                ranked.rows.push_back({fmt::format("{:.0f} %", 100 * chain.confidence),
                                       std::to_string(chain.events.front().id.number), pathOf(chain.events.front()),
                                       eventWords(chain.events.front())});
            m_document.table(std::move(ranked));
        }
        if (const auto& others = m_explanation->chains.front().alsoHit; !others.empty()) {
            m_document.say("The same cause also led to:");
            addEvents(others);
        }
    }

    void addImpact()
    {
        const auto dollars = [&](double gpuHours) { return "$" + roundAmount(gpuHours * m_request.dollarsPerGpuHour); };
        m_document.heading("Impact");
        m_document.say(fmt::format("From {} on, whatever the cause, read every {}. Lost GPU-hours include stalled and "
                                   "slowed jobs, but not work that a job had to do again.",
                                   formatTime(m_incident.from), formatDuration(m_impact.resolution)));
        Document::Table figures{{"Measure", "Value"}};
        for (const ImpactLine& line : describe(m_impact, m_request.dollarsPerGpuHour))
            figures.rows.push_back({line.title, line.value});
        m_document.table(std::move(figures));
        for (const auto& [title, losses] : {std::pair{"Tenant", &m_impact.tenants}, {"Job", &m_impact.jobs}}) {
            Document::Table rows{{title, "GPUs", "GPU-hours lost", "Cost"}};
            for (const WorkLost& lost : *losses)
                rows.rows.push_back(
                    {lost.name, withThousands(lost.gpus), roundAmount(lost.gpuHours), dollars(lost.gpuHours)});
            m_document.table(std::move(rows));
        }
    }

    void addCharts()
    {
        constexpr std::size_t mostCharts = 8;
        const MetricsPtr metrics = m_recording.metrics();
        const std::vector<MetricId> recorded = m_recording.recordedMetrics();
        std::vector<std::pair<MetricId, ObjectKey>> wanted;
        const auto want = [&](MetricId metric, ObjectKey object) {
            const bool isNew = std::ranges::count(wanted, std::pair(metric, object)) == 0;
            if (isNew && wanted.size() < mostCharts && std::ranges::count(recorded, metric) > 0)
                wanted.emplace_back(metric, object);
        };
        for (const char* name : {"site.it_power", "server.health", "gpu.temperature"})
            want(builtinMetric(name), {});
        for (const Event& event : m_chain) {
            const auto isQuantity = [&](MetricId metric) { return (*metrics)[metric].states.empty(); };
            const auto ofKind = metrics->ofKind(event.object.kind);
            for (const MetricId metric : ofKind | std::views::filter(isQuantity) | std::views::take(2))
                want(metric, event.object);
        }
        m_document.heading("Charts");
        for (const auto& [metric, object] : wanted) {
            const std::string what = chartedMetric(*metrics, metric, object).title;
            if (QImage chart = chartFigure(m_recording, metric, object, m_request.range, m_chain); !chart.isNull())
                m_document.blocks.emplace_back(Document::Picture{
                    std::move(chart),
                    fmt::format("{}, {}", what,
                                object.kind == Kind::Site ? "whole site" : m_paths.path(object, m_incident.from))});
        }
    }

    void addTimeline()
    {
        constexpr std::size_t mostEvents = 100'000;
        std::vector<Event> events;
        m_recording.forEachEvent(m_incident, [&](const Event& event) {
            if (events.size() < mostEvents)
                events.push_back(event);
        });
        if (events.empty())
            return;
        m_document.heading("Timeline");
        addEvents(events);
    }

    void addNotes()
    {
        Document::Table rows{{"Time (UTC)", "Object", "Note"}};
        for (const Note& note : m_request.notes)
            if (m_request.range.contains(note.time))
                rows.rows.push_back({tableTime(note.time), m_paths.path(note.object, note.time), note.text});
        if (rows.rows.empty())
            return;
        m_document.heading("Notes");
        m_document.blocks.emplace_back(std::move(rows));
    }

    const Recording& m_recording;
    const PostMortemRequest& m_request;
    RecordedPaths m_paths;
    TimeRange m_incident; ///< From the first cause to the end of the range.
    std::optional<Explanation> m_explanation;
    std::vector<Event> m_chain;
    Impact m_impact;
    Document m_document;
};

} // namespace

Document composePostMortem(const Recording& recording, const PostMortemRequest& request, const Progress& progress)
{
    if (request.range.to <= request.range.from)
        throw Error("the recording holds nothing in that range");
    return Composer(recording, request, progress).compose(progress);
}

} // namespace rhodes
