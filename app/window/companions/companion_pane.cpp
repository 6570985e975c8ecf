#include "app/window/companions/companion_pane.h"

#include "app/window/alarms/alarm_panel.h"
#include "app/window/alarms/feeds_panel.h"
#include "app/window/companions/event_list.h"
#include "app/window/companions/power_diagram.h"
#include "app/window/companions/rack_elevation.h"
#include "app/window/companions/ranking_table.h"

#include <QActionGroup>
#include <QScrollArea>

namespace rhodes {

namespace {

QWidget* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

} // namespace

CompanionPane::CompanionPane(Workspace& workspace)
    : m_choices(new QActionGroup(this)), m_ranking(new RankingTable(workspace))
{
    setMinimumWidth(300);
    QAction* none = addChoice(tr("Scene"), tr("The scene alone"), Qt::Key_1);
    connect(none, &QAction::toggled, this, &QWidget::setHidden);
    none->setChecked(true);
    add(tr("Rack"), tr("The front of the selected rack"), Qt::Key_2, scrolling(new RackElevation(workspace)));
    add(tr("Power"), tr("The one-line diagram around the selection"), Qt::Key_3,
        scrolling(new PowerDiagram(workspace)));
    add(tr("Ranking"), tr("The hottest, slowest or failed"), Qt::Key_4, m_ranking);
    add(tr("Events"), tr("The latest events, under their causes"), Qt::Key_5, new EventList(workspace));
    add(tr("Alarms"), tr("What needs attention, by cause"), Qt::Key_6, new AlarmPanel(workspace));
    connect(&workspace, &Workspace::opened, this, [&workspace, alarms = choices().back()] {
        if (workspace.live())
            alarms->setChecked(true);
    });
    add(tr("Feeds"), tr("Live data, and how it is doing"), Qt::Key_7, new FeedsPanel(workspace));
}

QList<QAction*> CompanionPane::choices() const
{
    return m_choices->actions();
}

QAction* CompanionPane::addChoice(const QString& title, const QString& help, const QKeySequence& keys)
{
    QAction* action = m_choices->addAction(title);
    action->setCheckable(true);
    action->setShortcut(keys);
    action->setToolTip(help);
    return action;
}

void CompanionPane::add(const QString& title, const QString& help, const QKeySequence& keys, QWidget* page)
{
    addWidget(page);
    connect(addChoice(title, help, keys), &QAction::toggled, this, [this, page](bool on) {
        if (on)
            setCurrentWidget(page);
    });
}

void CompanionPane::showFailures()
{
    m_ranking->showFailures();
    choices()[indexOf(m_ranking) + 1]->setChecked(true);
}

} // namespace rhodes
