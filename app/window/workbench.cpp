#include "app/window/workbench.h"

#include "app/window/browser/site_browser.h"
#include "app/window/companions/companion_pane.h"
#include "app/window/header/kpi_strip.h"
#include "app/window/header/source_badge.h"
#include "app/window/inspector/inspector.h"
#include "app/window/note_commands.h"
#include "app/window/object_commands.h"
#include "app/window/parts/widgets.h"
#include "app/window/planner/catalogue_panel.h"
#include "app/window/planner/floor_view.h"
#include "app/window/planner/plan_bar.h"
#include "app/window/planner/plan_commands.h"
#include "app/window/planner/tool_hooks.h"
#include "app/window/timeline/timeline.h"
#include "app/window/timeline/track.h"
#include "app/window/viewport/stage.h"
#include "app/window/viewport/viewport.h"
#include "app/workspace/counterpart.h"

#include <QSettings>
#include <QSplitter>

namespace rhodes {

namespace {

/// Only `growing` takes a share of a larger window; without one, all do.
QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts, QWidget* growing)
{
    auto* result = new QSplitter(orientation);
    result->setHandleWidth(1);
    result->setChildrenCollapsible(false);
    for (QWidget* part : parts)
        result->addWidget(part);
    if (growing)
        result->setStretchFactor(result->indexOf(growing), 1);
    return result;
}

} // namespace

Workbench::Workbench(Workspace& workspace)
    : m_workspace(workspace), m_tool(new EditTool(workspace, this)),
      m_planCommands(new PlanCommands(workspace, *m_tool, this)), m_planBar(new PlanBar(workspace, *m_planCommands)),
      m_floor(new FloorView(workspace, *m_tool)), m_catalogue(new CataloguePanel(workspace, *m_tool)),
      m_commands(new ObjectCommands(workspace, this)), m_viewport(new Viewport(workspace)),
      m_notes(new NoteCommands(workspace, m_viewport->savedViews(), this)), m_browser(new SiteBrowser(workspace)),
      m_companions(new CompanionPane(workspace, *m_tool)), m_inspector(new Inspector(workspace, *m_commands)),
      m_timeline(new Timeline(workspace)), m_side(splitter(Qt::Vertical, {m_browser, m_catalogue}, m_browser)),
      m_views(splitter(Qt::Vertical, {m_floor, m_viewport}, nullptr)),
      m_columns(splitter(Qt::Horizontal, {m_side, m_views, m_companions, m_inspector}, m_views)),
      m_rows(splitter(Qt::Vertical, {m_columns, m_timeline}, m_columns))
{
    m_viewport->setMinimumSize(240, 160);
    auto* layout = boxLayout<QVBoxLayout>(this);
    layout->addWidget(makeHeader(workspace));
    layout->addWidget(m_planBar);
    layout->addWidget(m_rows, 1);
    setFocusProxy(m_viewport);

    const auto popUp = [this](ObjectId object, QPoint where) {
        const QList<QAction*> more = m_workspace.isPlan()
                                         ? m_planCommands->onSelection()
                                         : QList{m_notes->add(), m_companions->commandsFor(false).first()};
        m_commands->popUp(object, where, m_viewport->selectionActions() + more);
    };
    connect(m_viewport, &Viewport::contextMenuAsked, this, popUp);
    for (const Panel* panel : findChildren<Panel*>()) {
        connect(panel, &Panel::menuRequested, this, popUp);
        connect(panel, &Panel::framingRequested, m_viewport, &Viewport::frameSelection);
    }
    connect(m_browser, &SiteBrowser::searchEnded, this, qOverload<>(&QWidget::setFocus));
    connect(m_inspector, &Inspector::chartRequested, m_timeline, &Timeline::toggleChart);

    connect(&m_timeline->track(), &Track::noteClicked, m_notes, &NoteCommands::visit);
    connect(&m_timeline->track(), &Track::noteDoubleClicked, m_notes, &NoteCommands::edit);

    connect(&m_viewport->stage().navigator(), &Navigator::moved, &workspace, &Workspace::noteCameraMoved);

    hookUp(m_viewport->stage(), *m_tool, workspace);
    connect(m_viewport, &Viewport::framed, m_floor, &FloorView::frameSelection);
    connect(static_cast<CataloguePanel*>(m_catalogue), &CataloguePanel::wantedInView, this,
            [this](const std::string& type) {
                m_tool->put(type, {.at = m_floor->pointerAt(m_floor->rect().center()).at,
                                   .hits = m_workspace.planner().selection()});
            });
    connect(&workspace.counterpart(), &Counterpart::changed, this, [this] {
        if (m_workspace.isPlan() && m_workspace.counterpart().workspace())
            m_planBar->views()[1]->setChecked(true);
    });

    addSwitch("tree", tr("Tree"));
    addSwitch("inspector", tr("Inspector"));
    addSwitch("timeline", tr("Timeline"));
    connect(m_planBar, &PlanBar::viewsChanged, this, [this] {
        showPanels();
        m_views->setSizes({m_views->height() / 2, m_views->height() / 2});
        setFocus();
    });
    connect(m_companions->choices().first(), &QAction::toggled, this, &Workbench::showPanels);
    connect(&workspace, &Workspace::opened, this, &Workbench::showPanels);
    showPanels();
    resetLayout();
}

QWidget* Workbench::makeHeader(Workspace& workspace)
{
    auto* header = new QWidget;
    header->setObjectName("kpiStrip");
    header->setFixedHeight(58);
    auto* layout = boxLayout<QHBoxLayout>(header, {0, 0, 10, 1});
    layout->addWidget(new SourceBadge(workspace));
    layout->addWidget(new KpiStrip(workspace), 1);
    layout->addWidget(m_viewport->overlayBar(), 0, Qt::AlignVCenter);
    return header;
}

void Workbench::showPanels()
{
    const bool isPlan = m_workspace.isPlan();
    m_side->setVisible(m_switches[0]->isChecked());
    // Beside a companion, the inspector would leave too little of a small window for the site itself.
    const bool isCrowded = !m_companions->choices().first()->isChecked() && width() < (isPlan ? 1800 : 1500);
    m_inspector->setVisible(m_switches[1]->isChecked() && !isCrowded);
    m_timeline->setVisible(m_switches[2]->isChecked() && !isPlan);
    m_planBar->setVisible(isPlan);
    m_catalogue->setVisible(isPlan);
    m_floor->setVisible(isPlan && !m_planBar->views()[1]->isChecked());
    m_viewport->setVisible(!isPlan || !m_planBar->views()[0]->isChecked());
    setFocusProxy(m_floor->isHidden() ? static_cast<QWidget*>(m_viewport) : m_floor);
}

void Workbench::resizeEvent(QResizeEvent* /*event*/)
{
    showPanels();
}

void Workbench::addSwitch(const QString& name, const QString& text)
{
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setCheckable(true);
    action->setChecked(true);
    connect(action, &QAction::toggled, this, &Workbench::showPanels);
    m_switches << action;
}

void Workbench::saveLayout() const
{
    QSettings settings;
    settings.beginGroup("layout");
    settings.setValue("columns", m_columns->saveState());
    settings.setValue("rows", m_rows->saveState());
    const QList<QAction*> choices = m_companions->choices();
    settings.setValue("companion", int(std::ranges::find_if(choices, &QAction::isChecked) - choices.begin()));
    for (const QAction* action : m_switches)
        settings.setValue(action->objectName(), action->isChecked());
}

void Workbench::restoreLayout()
{
    QSettings settings;
    settings.beginGroup("layout");
    m_columns->restoreState(settings.value("columns").toByteArray());
    m_rows->restoreState(settings.value("rows").toByteArray());
    if (QAction* choice = m_companions->choices().value(settings.value("companion").toInt()))
        choice->setChecked(true);
    for (QAction* action : m_switches)
        action->setChecked(settings.value(action->objectName(), true).toBool());
}

void Workbench::resetLayout()
{
    for (QAction* action : m_switches)
        action->setChecked(true);
    m_companions->choices().first()->setChecked(true);
    // The parts that grow take whatever these leave.
    m_columns->setSizes({sideWidth, 1, 400, 300});
    m_rows->setSizes({1, 168});
    m_side->setSizes({1, 300});
}

} // namespace rhodes
