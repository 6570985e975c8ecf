#pragma once

#include "app/window/parts/row.h"

#include <QListView>

namespace rhodes {

class Panel;
class RowModel;

/// A scrolling list of rows.
class RowList : public QListView {
    Q_OBJECT
public:
    RowList();
    /// A click on a row then selects its object, a double click frames it, and a right click offers its menu.
    explicit RowList(rhodes::Panel& panel);

    /// Keeps the scroll position and the current row.
    void setRows(std::vector<Row> rows);
    const std::vector<Row>& rows() const;
    /// For a list of choices: shows a current row, which the up and down keys move while they are
    /// typed into `field`, and which Enter chooses.
    void steerFrom(QWidget* field);
    void chooseCurrent();

Q_SIGNALS:
    void chosen(const rhodes::Row& row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void choose(const QModelIndex& index);

    RowModel* m_model;
    QWidget* m_field = nullptr;
};

} // namespace rhodes
