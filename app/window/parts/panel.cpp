#include "app/window/parts/panel.h"

namespace rhodes {

Panel::Panel(Workspace& workspace) : m_workspace(workspace)
{
    setAttribute(Qt::WA_StyledBackground);
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, [this] {
        if (m_refreshIsDue)
            refreshSoon();
    });
    connect(&workspace.clock(), &Clock::stateChanged, this, [this] {
        if (!m_workspace.clock().isPlaying() && m_rest.remainingTime() > 100)
            m_rest.start(0);
    });
    connect(&workspace, &Workspace::siteChanged, this, &Panel::refreshNow);
    connect(&workspace, &Workspace::selectionChanged, this, &Panel::refreshNow);
    connect(&workspace, &Workspace::overlayChanged, this, &Panel::refreshNow);
    connect(&workspace.clock(), &Clock::styleChanged, this, &Panel::refreshSoon);
    connect(&workspace, &Workspace::frameChanged, this, &Panel::refreshSoon);
}

void Panel::refreshNow()
{
    m_refreshIsDue = false;
    if (isVisible() && m_workspace.isOpen())
        refresh();
}

void Panel::refreshSoon()
{
    m_refreshIsDue = true;
    if (m_rest.isActive())
        return;
    m_rest.start(!m_workspace.clock().isPlaying() ? 100 : m_workspace.isCameraMoving() ? 1000 : 250);
    refreshNow();
}

void Panel::showEvent(QShowEvent* /*event*/)
{
    refreshNow();
}

void Panel::hideEvent(QHideEvent* /*event*/)
{
    m_workspace.need(this, {});
}

} // namespace rhodes
