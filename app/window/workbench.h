#pragma once

#include <QWidget>

class QSplitter;

namespace rhodes {

class CompanionPane;
class EditTool;
class FloorView;
class Inspector;
class NoteCommands;
class ObjectCommands;
class PlanBar;
class PlanCommands;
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
    EditTool& tool() const { return *m_tool; }
    PlanCommands& planCommands() const { return *m_planCommands; }
    PlanBar& planBar() const { return *m_planBar; }
    FloorView& floor() const { return *m_floor; }
    /// Each shows or hides a panel.
    const QList<QAction*>& panelSwitches() const { return m_switches; }

    void saveLayout() const;
    void restoreLayout();
    void resetLayout();

private:
    QWidget* makeHeader(Workspace& workspace);
    void addSwitch(const QString& name, const QString& text);
    void showPanels();
    void resizeEvent(QResizeEvent* event) override;

    Workspace& m_workspace;
    EditTool* m_tool;
    PlanCommands* m_planCommands;
    PlanBar* m_planBar;
    FloorView* m_floor;
    QWidget* m_catalogue;
    ObjectCommands* m_commands;
    Viewport* m_viewport;
    NoteCommands* m_notes;
    SiteBrowser* m_browser;
    CompanionPane* m_companions;
    Inspector* m_inspector;
    Timeline* m_timeline;
    QSplitter* m_side;
    QSplitter* m_views;
    QSplitter* m_columns;
    QSplitter* m_rows;
    QList<QAction*> m_switches;
};

} // namespace rhodes
