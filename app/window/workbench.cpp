#include "app/window/workbench.h"

#include "app/window/browser/site_browser.h"
#include "app/window/companions/companion_pane.h"
#include "app/window/header/kpi_strip.h"
#include "app/window/header/source_badge.h"
#include "app/window/inspector/inspector.h"
#include "app/window/note_commands.h"
#include "app/window/object_commands.h"
#include "app/window/parts/widgets.h"
#include "app/window/timeline/timeline.h"
#include "app/window/timeline/track.h"
#include "app/window/viewport/stage.h"
#include "app/window/viewport/viewport.h"

#include <QSettings>
#include <QSplitter>

namespace rhodes {

namespace {

/// Only `growing` takes a share of a larger window.
QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts, QWidget* growing)
{
    auto* result = new QSplitter(orientation);
    result->setHandleWidth(1);
    result->setChildrenCollapsible(false);
    for (QWidget* part : parts)
        result->addWidget(part);
    result->setStretchFactor(result->indexOf(growing), 1);
    return result;
}

} // namespace

Workbench::Workbench(Workspace& workspace)
    : m_commands(new ObjectCommands(workspace, this)), m_viewport(new Viewport(workspace)),
      m_notes(new NoteCommands(workspace, m_viewport->savedViews(), this)), m_browser(new SiteBrowser(workspace)),
      m_companions(new CompanionPane(workspace)), m_inspector(new Inspector(workspace, *m_commands)),
      m_timeline(new Timeline(workspace)),
      m_columns(splitter(Qt::Horizontal, {m_browser, m_viewport, m_companions, m_inspector}, m_viewport)),
      m_rows(splitter(Qt::Vertical, {m_columns, m_timeline}, m_columns))
{
    m_viewport->setMinimumSize(240, 160);
    auto* layout = boxLayout<QVBoxLayout>(this);
    layout->addWidget(makeHeader(workspace));
    layout->addWidget(m_rows, 1);
    setFocusProxy(m_viewport);

    const auto popUp = [this](ObjectId object, QPoint where) {
        m_commands->popUp(object, where, m_viewport->selectionActions() << m_notes->add());
    };
    connect(m_viewport, &Viewport::contextMenuAsked, this, popUp);
    for (const Panel* panel : findChildren<Panel*>()) {
        connect(panel, &Panel::menuRequested, this, popUp);
        connect(panel, &Panel::framingRequested, m_viewport, &Viewport::frameSelection);
    }
    connect(m_inspector, &Inspector::chartRequested, m_timeline, &Timeline::toggleChart);

    connect(&m_timeline->track(), &Track::noteClicked, m_notes, &NoteCommands::visit);
    connect(&m_timeline->track(), &Track::noteDoubleClicked, m_notes, &NoteCommands::edit);

    connect(&m_viewport->stage().navigator(), &Navigator::moved, &workspace, &Workspace::noteCameraMoved);

    addSwitch("tree", tr("Tree"), m_browser);
    addSwitch("inspector", tr("Inspector"), m_inspector);
    addSwitch("timeline", tr("Timeline"), m_timeline);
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

void Workbench::addSwitch(const QString& name, const QString& text, QWidget* panel)
{
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setCheckable(true);
    action->setChecked(true);
    connect(action, &QAction::toggled, panel, &QWidget::setVisible);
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
}

} // namespace rhodes
