#pragma once

#include "app/window/parts/panel.h"

class QActionGroup;
class QComboBox;
class QLabel;

namespace rhodes {

class PlanCommands;

/// Above an open plan: which views show, the tools, undo, and the build phase.
class PlanBar : public Panel {
    Q_OBJECT
public:
    PlanBar(Workspace& workspace, const PlanCommands& commands);

    /// The floor plan alone, 3D alone, and both.
    QList<QAction*> views() const;

Q_SIGNALS:
    void viewsChanged();

private:
    void refresh() override;

    QActionGroup* m_views;
    QComboBox* m_phase;
    QLabel* m_status;
};

} // namespace rhodes
