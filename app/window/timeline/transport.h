#pragma once

#include <QWidget>

#include <functional>

class QComboBox;

namespace rhodes {

class Track;
class Workspace;

/// The controls of the clock. Its `actions` are all that moves or marks time, in order for a menu.
class Transport : public QWidget {
    Q_OBJECT
public:
    Transport(Workspace& workspace, Track& track);

private:
    QAction* addCommand(const QString& text, const QKeySequence& keys, const std::function<void()>& act);
    void addSeparator();
    void addPlayControls();
    void addMarkCommands(const Track& track);
    void addTimeStyles();
    void changeSpeed(int notches);
    void showClock();

    Workspace& m_workspace;
    QComboBox* m_speed;
    QAction* m_play = nullptr;
    QAction* m_loop = nullptr;
    QAction* m_changes = nullptr;
};

} // namespace rhodes
