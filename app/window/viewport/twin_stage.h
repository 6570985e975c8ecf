#pragma once

#include <QWidget>

class QLabel;

namespace rhodes {

class Stage;
class Workspace;

/// The counterpart's 3D view, which shares the camera of the main one. It is hidden while there is none.
class TwinStage : public QWidget {
    Q_OBJECT
public:
    TwinStage(Workspace& leader, Stage& leadingStage);

private:
    void replaceStage();
    void showTime();

    Workspace& m_leader;
    Stage& m_leadingStage;
    Stage* m_stage = nullptr;
    QLabel* m_caption;
    QLabel* m_absence;
};

} // namespace rhodes
