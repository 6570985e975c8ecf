#pragma once

#include <QStackedWidget>

class QActionGroup;

namespace rhodes {

class EditTool;
class RankingTable;
class Workspace;

/// The flat view beside the scene: one of several, or none.
class CompanionPane : public QStackedWidget {
    Q_OBJECT
public:
    CompanionPane(Workspace& workspace, EditTool& tool);

    /// One is checked. The first leaves the scene alone, and the others each show a companion.
    QList<QAction*> choices() const;
    /// The choices and the commands that suit only a plan, or only what has a past.
    QList<QAction*> choicesFor(bool isPlan) const { return m_onlyFor[isPlan ? 1 : 0]; }
    QList<QAction*> commandsFor(bool isPlan) const { return m_commandsFor[isPlan ? 1 : 0]; }
    /// Those of the alarms and the feeds.
    const QList<QAction*>& operatingCommands() const { return m_operatingCommands; }
    void showFailures();

private:
    QAction* add(const QString& title, const QString& help, const QKeySequence& keys, QWidget* page);
    /// The page's commands bring it forward.
    QAction* addFor(bool isPlan, const QString& title, const QString& help, const QKeySequence& keys, QWidget* page);
    QAction* addChoice(const QString& title, const QString& help, const QKeySequence& keys);

    QActionGroup* m_choices;
    RankingTable* m_ranking;
    std::array<QList<QAction*>, 2> m_onlyFor;
    std::array<QList<QAction*>, 2> m_commandsFor;
    QList<QAction*> m_operatingCommands;
};

} // namespace rhodes
