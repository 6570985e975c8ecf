#include "app/window/wall/screen_filler.h"

#include <QGuiApplication>
#include <QScreen>

namespace rhodes {
namespace {

QList<QScreen*> screensFor(const std::string& choice)
{
    const QList<QScreen*> all = QGuiApplication::screens();
    QList<QScreen*> found = all;
    found.removeIf([&](QScreen* screen) {
        return choice != "all" && choice != screen->name().toStdString() &&
               choice != std::to_string(all.indexOf(screen) + 1);
    });
    return found;
}

} // namespace

ScreenFiller::ScreenFiller(std::vector<std::string> choices, Make make)
    : m_choices(std::move(choices)), m_make(std::move(make))
{
    // Qt moves the windows of a lost monitor only after it has said so.
    connect(qGuiApp, &QGuiApplication::screenAdded, this, &ScreenFiller::fill, Qt::QueuedConnection);
    connect(qGuiApp, &QGuiApplication::screenRemoved, this, [this](QScreen* screen) {
        m_widgets.erase(screen);
        QMetaObject::invokeMethod(this, &ScreenFiller::fill, Qt::QueuedConnection);
    });
    fill();
}

std::vector<QWidget*> ScreenFiller::widgets() const
{
    std::vector<QWidget*> all;
    all.reserve(m_widgets.size());
    for (const auto& entry : m_widgets)
        all.push_back(entry.second.get());
    return all;
}

void ScreenFiller::fill()
{
    QList<QScreen*> wanted;
    for (const std::string& choice : m_choices)
        wanted << screensFor(choice);
    if (wanted.isEmpty() && QGuiApplication::primaryScreen())
        wanted << QGuiApplication::primaryScreen();
    std::erase_if(m_widgets, [&](const auto& entry) { return !wanted.contains(entry.first); });
    for (QScreen* screen : wanted) {
        if (m_widgets.contains(screen))
            continue;
        QWidget* widget = (m_widgets[screen] = m_make(int(wanted.indexOf(screen)))).get();
        widget->setScreen(screen);
        widget->setGeometry(screen->geometry());
        connect(screen, &QScreen::geometryChanged, widget, qOverload<const QRect&>(&QWidget::setGeometry));
        widget->showFullScreen();
        widget->raise();
        widget->activateWindow();
    }
}

std::string missingScreens(const std::vector<std::string>& choices)
{
    QStringList missing;
    for (const std::string& choice : choices) {
        if (screensFor(choice).isEmpty())
            missing << QString::fromStdString(choice);
    }
    QStringList names;
    for (const QScreen* screen : QGuiApplication::screens())
        names << QString("%1 (%2)").arg(names.size() + 1).arg(screen->name());
    if (missing.isEmpty())
        return {};
    return QString("waiting for the screen %1; there is %2").arg(missing.join(", "), names.join(", ")).toStdString();
}

} // namespace rhodes
