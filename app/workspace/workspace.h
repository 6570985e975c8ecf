#pragma once

#include "app/workspace/clock.h"
#include "app/workspace/source_info.h"
#include "twin/state/roll_up.h"

#include <QObject>

#include <memory>

namespace rhodes {

class Operations;
class Session;
class History;

/// The open site, its source, the clock and the selection, which every panel shares. All of it lives
/// on the window's thread, and no call waits for disk or physics.
class Workspace : public QObject {
    Q_OBJECT
public:
    Workspace();
    ~Workspace() override;

    /// A built-in site or site file, which is then simulated, or a recording. What is open stays open
    /// until `opened`, and stays if `failed` comes instead.
    void open(const std::string& nameOrFile, const std::string& scenario = {});
    bool isOpen() const { return m_frame != nullptr; }

    /// Null until something is open. Its time is the time on show.
    const FramePtr& frame() const { return m_frame; }
    // These need something open.
    const Site& site() const { return m_frame->site(); }
    const MetricRegistry& metrics() const { return m_frame->metrics(); }
    const Troubles& troubles() const { return *m_troubles; }
    const SourceInfo& source() const { return m_source; }
    /// Whether the source has any value of the metric, at any time.
    bool offers(MetricId metric) const;

    Clock& clock() { return m_clock; }
    const Clock& clock() const { return m_clock; }
    /// Trends and events.
    History& history() { return *m_history; }
    Operations& operations() { return *m_operations; }

    /// Replaces the metrics that `panel` needs, until it is destroyed. Frames hold what any panel
    /// needs, and every health metric. Opening forgets all needs, so say them again on `opened`.
    void need(const QObject* panel, std::vector<MetricId> metrics);
    /// Whether the frame on show was filled for the metric. Until then it is loading, not missing.
    bool holds(MetricId metric) const;

    /// Empty too while the revision on show lacks the selected object.
    std::optional<ObjectId> selection() const;
    void select(std::optional<ObjectId> object);

    /// The metric that colours the scene, which the tree and the timeline show too. Frames hold it.
    /// Opening chooses one that the source offers.
    MetricId overlay() const { return m_overlay; }
    void setOverlay(MetricId metric);

Q_SIGNALS:
    /// Another source is open. `siteChanged`, `overlayChanged`, `selectionChanged` and `frameChanged` follow.
    void opened();
    /// Object ids are void: another site is open, or the frame on show has another revision.
    void siteChanged();
    void frameChanged();
    void selectionChanged();
    void overlayChanged();
    /// The sentence that the command line would print.
    void failed(const QString& message);

private:
    Clock m_clock;
    FramePtr m_frame;
    std::shared_ptr<const Troubles> m_troubles;
    SourceInfo m_source;
    MetricId m_overlay;
    std::optional<ObjectKey> m_selection;
    std::unique_ptr<Operations> m_operations;
    std::unique_ptr<History> m_history;
};

} // namespace rhodes
