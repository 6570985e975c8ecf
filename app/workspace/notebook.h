#pragma once

#include "app/workspace/history.h"

namespace rhodes {

class Workspace;

/// The notes on the open source. A recording's are saved into it at each change, and a simulation's
/// with its recording. Where saving fails they stay here, and the next change tries again.
class Notebook : public QObject {
    Q_OBJECT
public:
    explicit Notebook(Workspace& workspace);
    ~Notebook() override;

    /// Not for live feeds, and not until a recording's own notes have been read.
    bool isWritable() const { return m_isWritable; }
    /// In order of time.
    const std::vector<Note>& notes() const { return m_notes; }
    /// Adds a note whose id is 0, replaces any other, and removes one that has no text.
    void put(Note note);

Q_SIGNALS:
    void changed();

private:
    Workspace& m_workspace;
    Inquiry m_inquiry;
    std::vector<Note> m_notes;
    bool m_isWritable = false;
    QThreadPool m_saver;
};

} // namespace rhodes
