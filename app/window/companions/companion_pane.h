#pragma once

#include <QStackedWidget>

class QActionGroup;

namespace rhodes {

class RankingTable;
class Workspace;

/// The flat view beside the scene: one of several, or none.
class CompanionPane : public QStackedWidget {
    Q_OBJECT
public:
    explicit CompanionPane(Workspace& workspace);

    /// One is checked. The first leaves the scene alone, and the others each show a companion.
    QList<QAction*> choices() const;
    /// Adds a choice.
    void add(const QString& title, const QString& help, const QKeySequence& keys, QWidget* page);
    void showFailures();

private:
    QAction* addChoice(const QString& title, const QString& help, const QKeySequence& keys);

    QActionGroup* m_choices;
    RankingTable* m_ranking;
};

} // namespace rhodes
