#pragma once

#include "twin/site/site.h"
#include "twin/state/column.h"
#include "twin/state/metric.h"

namespace rhodes {

/// The state of every object at one time, for the metrics that were asked for. A source fills it and
/// then shares it as a FramePtr, after which any thread may read it.
class Frame {
public:
    Frame(SitePtr site, MetricsPtr metrics, Time time)
        : m_site(std::move(site)), m_metrics(std::move(metrics)), m_time(time), m_columns(m_metrics->all().size())
    {
    }
    /// The same values, for a site that has the same objects in the same order.
    Frame(SitePtr site, const Frame& values) : Frame(values) { m_site = std::move(site); }

    const Site& site() const { return *m_site; }
    const SitePtr& sitePtr() const { return m_site; }
    const MetricRegistry& metrics() const { return *m_metrics; }
    const MetricsPtr& metricsPtr() const { return m_metrics; }
    Time time() const { return m_time; }

    /// Empty, so all missing, for a metric that was not filled.
    const Column& column(MetricId metric) const { return m_columns[metric.index]; }
    void set(MetricId metric, Column column) { m_columns[metric.index] = std::move(column); }

private:
    SitePtr m_site;
    MetricsPtr m_metrics;
    Time m_time;
    std::vector<Column> m_columns;
};

using FramePtr = std::shared_ptr<const Frame>;

} // namespace rhodes
