#pragma once

#include "app/window/opening/portraits.h"

#include <QScrollArea>

class QPushButton;
class QVBoxLayout;

namespace rhodes {

class CardGrid;
class Opener;
class Workspace;

/// Offers the recent files, the built-in sites and the scenarios.
class StartScreen : public QScrollArea {
    Q_OBJECT
public:
    StartScreen(Workspace& workspace, Opener& opener);

Q_SIGNALS:
    /// To the site that is still open.
    void backRequested();

private:
    void addWelcome(QVBoxLayout& page);
    void addSites(CardGrid& grid);
    void addScenarios(CardGrid& grid);
    void listRecentFiles();

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    Workspace& m_workspace;
    Opener& m_opener;
    QPushButton* m_back;
    CardGrid* m_recent;
    Portraits m_portraits;
};

} // namespace rhodes
