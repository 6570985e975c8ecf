#pragma once

#include "app/workspace/frame_source.h"

namespace rhodes {

class Workspace;

/// A second source, shown beside the open one to compare with: a branch of it, or another plan. It follows
/// the time, the selection and the overlay, and closes when another source is opened.
class Counterpart : public QObject {
    Q_OBJECT
public:
    explicit Counterpart(Workspace& leader);
    ~Counterpart() override;

    void open(std::shared_ptr<FrameSource> source);
    void close();
    /// Null while none is open. Whoever holds it must let go on `changed`.
    Workspace* workspace() const { return m_isOpen ? m_follower.get() : nullptr; }
    /// Whether it has anything to show for the leader's time.
    bool keepsUp() const;

Q_SIGNALS:
    void changed();

private:
    void follow();

    Workspace& m_leader;
    std::unique_ptr<Workspace> m_follower;
    bool m_isOpen = false;
};

} // namespace rhodes
