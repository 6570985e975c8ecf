#pragma once

class QMenuBar;
class QWidget;

namespace rhodes {

/// Lists what the mouse does, and every shortcut that the menus have.
void showHelpSheet(const QMenuBar& menus, QWidget* window);

} // namespace rhodes
