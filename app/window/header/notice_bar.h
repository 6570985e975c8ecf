#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;

namespace rhodes {

class Operations;

/// A line of news across the window, hidden while there is none.
class NoticeBar : public QWidget {
    Q_OBJECT
public:
    NoticeBar();

    /// These stay until they are closed or replaced.
    void showFailure(const QString& message);
    void showNews(const QString& message);

private:
    void showMessage(const QString& message, bool failure);

    QLabel* m_text;
};

/// The title and progress of the newest operation, with a button that cancels it.
class OperationBar : public QWidget {
    Q_OBJECT
public:
    explicit OperationBar(Operations& operations);

private:
    void refresh();

    Operations& m_operations;
    QLabel* m_title;
    QProgressBar* m_progress;
};

} // namespace rhodes
