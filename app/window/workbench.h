#pragma once

#include <QWidget>

class QSplitter;

namespace rhodes {

class CompanionPane;
class Inspector;
class NoteCommands;
class ObjectCommands;
class SiteBrowser;
class Timeline;
class Viewport;
class Workspace;

/// The panels around the scene, and how they are laid out.
class Workbench : public QWidget {
    Q_OBJECT
public:
    explicit Workbench(Workspace& workspace);

    ObjectCommands& commands() const { return *m_commands; }
    NoteCommands& notes() const { return *m_notes; }
    Viewport& viewport() const { return *m_viewport; }
    SiteBrowser& browser() const { return *m_browser; }
    CompanionPane& companions() const { return *m_companions; }
    Timeline& timeline() const { return *m_timeline; }
    /// Each shows or hides a panel.
    const QList<QAction*>& panelSwitches() const { return m_switches; }

    void saveLayout() const;
    void restoreLayout();
    void resetLayout();

private:
    QWidget* makeHeader(Workspace& workspace);
    void addSwitch(const QString& name, const QString& text, QWidget* panel);

    ObjectCommands* m_commands;
    Viewport* m_viewport;
    NoteCommands* m_notes;
    SiteBrowser* m_browser;
    CompanionPane* m_companions;
    Inspector* m_inspector;
    Timeline* m_timeline;
    QSplitter* m_columns;
    QSplitter* m_rows;
    QList<QAction*> m_switches;
};

} // namespace rhodes
