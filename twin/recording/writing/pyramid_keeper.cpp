#include "twin/recording/writing/pyramid_keeper.h"

#include "twin/recording/pyramid/pyramid_builder.h"

namespace rhodes::storage {
namespace {

void lowerTo(auto& times, auto key, Time time)
{
    Time& known = times.try_emplace(key, time).first->second;
    known = std::min(known, time);
}

Time reachOfPyramids(Database& database)
{
    Rows rows = database.query("SELECT max(until_ms) FROM pyramids");
    return rows.next() && !rows.isNull(0) ? rows.time(0) : Time::min();
}

} // namespace

PyramidKeeper::PyramidKeeper(Store& store) : m_store(store), m_reach(store.read(reachOfPyramids))
{
}

void PyramidKeeper::outdate(Time from)
{
    m_allFrom = std::min(m_allFrom, from);
    m_earliestChange = std::min(m_earliestChange, from);
}

void PyramidKeeper::outdate(SourceId source, Time from)
{
    lowerTo(m_sources, source, from);
    m_earliestChange = std::min(m_earliestChange, from);
}

void PyramidKeeper::outdate(MetricId metric, Time from)
{
    lowerTo(m_metrics, metric, from);
    m_earliestChange = std::min(m_earliestChange, from);
}

void PyramidKeeper::stopExtending()
{
    m_stop.request_stop();
    m_worker.finish();
    m_stop = {};
}

void PyramidKeeper::cutOff()
{
    for (const MetricId metric : m_store.metricsWithTracks()) {
        if (m_allFrom != Time::max())
            lowerTo(m_metrics, metric, m_allFrom);
        for (const Track& track : m_store.tracks(metric))
            if (const auto changed = m_sources.find(track.key.source); changed != m_sources.end())
                lowerTo(m_metrics, metric, changed->second);
    }
    const Contents contents = m_store.contents();
    for (auto& [metric, from] : m_metrics) {
        if (from != Time::max())
            cutPyramids(m_store, (*contents.metrics)[metric], std::exchange(from, Time::max()));
    }
    m_sources.clear();
    m_allFrom = m_earliestChange = Time::max();
}

void PyramidKeeper::dropOutdated()
{
    if (m_earliestChange >= m_reach)
        return;
    stopExtending();
    cutOff();
    m_reach = m_store.read(reachOfPyramids);
}

void PyramidKeeper::startExtending(Time to)
{
    if (!m_worker.isIdle())
        return;
    cutOff();
    m_reach = std::max(m_reach, to);
    m_worker.post([this, to, contents = m_store.contents(), stop = m_stop.get_token()] {
        try {
            for (const MetricId metric : m_store.metricsWithTracks())
                extendPyramids(m_store, contents, metric, to, {.stop = stop});
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the next turn goes on from where this got to.
        }
    });
}

void PyramidKeeper::finish(const Progress& progress)
{
    stopExtending();
    cutOff();
    const Contents contents = m_store.contents();
    for (double done = 0; const auto& entry : m_metrics) {
        extendPyramids(m_store, contents, entry.first, Time::max(),
                       progress.part(done / double(m_metrics.size()), (done + 1) / double(m_metrics.size())));
        ++done;
    }
}

} // namespace rhodes::storage
