#pragma once

#include "twin/recording/recording.h"

#include <QObject>

class QAction;

namespace rhodes {

class SavedViews;
class Workspace;

/// Writes notes, pinned to the time, the selection and the camera, and returns to them.
class NoteCommands : public QObject {
public:
    NoteCommands(Workspace& workspace, SavedViews& views, QWidget* window);

    QAction* add() const { return m_add; }
    void edit(const Note& note);
    void visit(const Note& note);

private:
    Workspace& m_workspace;
    SavedViews& m_views;
    QWidget* m_window;
    QAction* m_add;
};

} // namespace rhodes
