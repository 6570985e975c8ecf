#include "app/window/help_sheet.h"

#include "app/window/parts/object_rows.h"
#include "app/window/parts/row_list.h"
#include "app/window/parts/widgets.h"

#include <QDialog>
#include <QMenuBar>

namespace rhodes {

namespace {

Row helpRow(const QString& what, const QString& how)
{
    return {.form = Row::Form::Fact, .text = what, .value = how};
}

void addShortcuts(const QMenu& menu, std::vector<Row>& rows)
{
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            addShortcuts(*action->menu(), rows);
        else if (!action->shortcut().isEmpty())
            rows.push_back(helpRow(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
    }
}

} // namespace

void showHelpSheet(const QMenuBar& menus, QWidget* window)
{
    std::vector rows{headingRow("Scene"),
                     helpRow("Select, frame", "Click, double click"),
                     helpRow("Orbit", "Drag with the left or middle button"),
                     helpRow("Pan", "Drag with the right button, or Shift and middle"),
                     helpRow("Zoom at the pointer", "Wheel"),
                     helpRow("Fly", "W A S D, Q and E; faster with Shift"),
                     helpRow("Fail, derate, restore", "Right click"),
                     headingRow("Timeline"),
                     helpRow("Scrub", "Drag"),
                     helpRow("Zoom at the pointer", "Wheel"),
                     helpRow("Pan", "Drag with the right button, or Shift and wheel"),
                     helpRow("Place cursor A", "Shift and drag"),
                     helpRow("Pin a chart", "Click a value in the inspector"),
                     helpRow("Go to an event", "Click its mark")};
    for (const QAction* menu : menus.actions()) {
        rows.push_back(headingRow(menu->iconText()));
        addShortcuts(*menu->menu(), rows);
        if (rows.back().form == Row::Form::Heading)
            rows.pop_back();
    }
    auto* list = new RowList;
    list->setRows(std::move(rows));
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Mouse and keys"));
    dialog->resize(480, std::min(680, window->height() - 60));
    boxLayout<QVBoxLayout>(dialog, {0, 0, 0, 8})->addWidget(list);
    dialog->show();
}

} // namespace rhodes
