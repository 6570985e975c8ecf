#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/writing/worker.h"

namespace rhodes::storage {

/// Keeps the pyramids true to the samples, building again only what a change has outdated.
class PyramidKeeper {
public:
    explicit PyramidKeeper(Store& store);
    ~PyramidKeeper() { m_stop.request_stop(); }
    PyramidKeeper(const PyramidKeeper&) = delete;
    PyramidKeeper& operator=(const PyramidKeeper&) = delete;

    // Each notes that values have changed from a time on: any, those of a source, or those of a metric.
    void outdate(Time from);
    void outdate(SourceId source, Time from);
    void outdate(MetricId metric, Time from);

    /// Cuts off what is outdated. It costs nothing where all changes were later than the pyramids reach.
    void dropOutdated();
    /// Extends them on a second thread, unless that is still busy. All samples before `to` are in tiles.
    void startExtending(Time to);
    void finish(const Progress& progress);

private:
    void stopExtending();
    void cutOff();

    Store& m_store;
    std::map<MetricId, Time> m_metrics; ///< Also those that only need extending, from Time::max().
    std::map<SourceId, Time> m_sources;
    Time m_allFrom = Time::max();
    Time m_earliestChange = Time::max();
    Time m_reach;
    std::stop_source m_stop;
    Worker m_worker;
};

} // namespace rhodes::storage
