#include "app/window/header/notice_bar.h"

#include "app/window/parts/widgets.h"
#include "app/window/theme/theme.h"
#include "app/workspace/operations.h"

#include <QAction>
#include <QProgressBar>
#include <QPushButton>
#include <QStyle>
#include <QTimer>
#include <QToolButton>

namespace rhodes {

namespace {

QHBoxLayout* layOutNotice(QWidget* bar)
{
    bar->setObjectName("notice");
    bar->setAttribute(Qt::WA_StyledBackground);
    bar->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    bar->hide();
    return boxLayout<QHBoxLayout>(bar, {14, 6, 10, 7}, 12);
}

} // namespace

NoticeBar::NoticeBar() : m_text(plainLabel())
{
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QAction(icon("close"), tr("Dismiss"), this);
    connect(dismiss, &QAction::triggered, this, &QWidget::hide);
    auto* layout = layOutNotice(this);
    layout->addWidget(m_text, 1);
    layout->addWidget(actionButton(dismiss), 0, Qt::AlignTop);
}

void NoticeBar::showFailure(const QString& message)
{
    showMessage(message, true);
}

void NoticeBar::showNews(const QString& message)
{
    showMessage(message, false);
}

void NoticeBar::showMessage(const QString& message, bool failure)
{
    constexpr int longestMessage = 1200;
    m_text->setText(message.size() > longestMessage ? message.left(longestMessage) + "…" : message);
    setProperty("failure", failure);
    style()->unpolish(this);
    style()->polish(this);
    show();
}

OperationBar::OperationBar(Operations& operations)
    : m_operations(operations), m_title(plainLabel()), m_progress(new QProgressBar)
{
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(240);
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setFocusPolicy(Qt::NoFocus);
    auto* layout = layOutNotice(this);
    layout->addWidget(m_title);
    layout->addWidget(m_progress);
    layout->addStretch();
    layout->addWidget(cancel);
    connect(cancel, &QPushButton::clicked, this, [this] { m_operations.cancel(m_operations.running().back().number); });
    connect(&operations, &Operations::changed, this, &OperationBar::refresh);
}

void OperationBar::refresh()
{
    if (m_operations.running().empty()) {
        hide();
        return;
    }
    const Operations::Running& newest = m_operations.running().back();
    m_title->setText(newest.title);
    m_progress->setRange(0, newest.fraction ? 100 : 0);
    m_progress->setValue(int(newest.fraction.value_or(0) * 100));
    // Quick work is over before a bar could be read, and showing one would only shake the window.
    QTimer::singleShot(400, this, [this, number = newest.number] {
        if (!m_operations.running().empty() && m_operations.running().back().number == number)
            show();
    });
}

} // namespace rhodes
