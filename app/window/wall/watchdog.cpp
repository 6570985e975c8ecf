#include "app/window/wall/watchdog.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/drawing/style.h"
#include "app/window/parts/widgets.h"

#include <QApplication>
#include <QPainter>

namespace rhodes {
namespace {

/// It hides the whole picture, since any part of it would pass for the present.
class Cover : public QWidget {
public:
    explicit Cover(QDateTime stopped) : m_stopped(std::move(stopped))
    {
        setWindowTitle(tr("Rhodes wall has stopped"));
        setWindowFlag(Qt::WindowStaysOnTopHint);
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), ink::base);
        const double scale = std::min(width() / 1600.0, height() / 900.0);
        painter.translate(rect().center());
        painter.scale(scale, scale);
        painter.setPen(QPen(ink::critical, 24));
        painter.drawRect(QRectF(-770, -420, 1540, 840));
        const auto line = [&](double top, const QString& text, const QFont& font, const QColor& colour) {
            paintText(painter, {-740, top, 1480, 120}, text, font, colour, Qt::AlignHCenter);
        };
        line(-220, tr("This wall has stopped"), boldFont(110), ink::critical);
        line(-60, tr("The state of the site is unknown since %1.").arg(m_stopped.toString("HH:mm:ss")), regularFont(52),
             ink::primary);
        line(100, tr("Restarting · %1").arg(QTime::currentTime().toString("HH:mm:ss")), regularFont(44),
             ink::secondary);
    }

    QDateTime m_stopped;
};

} // namespace

Watchdog::Watchdog(const QString& program, const QStringList& arguments, std::vector<std::string> screens,
                   WatchdogLimits limits)
    : m_screens(std::move(screens)), m_limits(limits)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(watchedVariable, "1");
    m_wall.setProcessEnvironment(environment);
    m_wall.setProgram(program);
    m_wall.setArguments(arguments);
    m_wall.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    connect(&m_wall, &QProcess::readyReadStandardOutput, this, &Watchdog::hear);
    connect(&m_wall, &QProcess::finished, this, &Watchdog::takeExit);
    connect(
        &m_wall, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            printMessage("rhodes: cannot start the wall: " + m_wall.errorString().toStdString());
            takeExit(int(ExitCode::Failure), QProcess::NormalExit);
        },
        Qt::QueuedConnection);
    connect(&m_check, &QTimer::timeout, this, &Watchdog::check);
    m_check.start(m_limits.coverAfter / 8);
    start();
}

Watchdog::~Watchdog()
{
    m_wall.disconnect(this);
    m_wall.terminate();
    if (!m_wall.waitForFinished(int(m_limits.restartAfter.count()))) {
        m_wall.kill();
        m_wall.waitForFinished();
    }
}

void Watchdog::start()
{
    m_isStarting = true;
    m_sinceHeard.start();
    m_wall.start();
}

void Watchdog::hear()
{
    m_wall.readAllStandardOutput();
    m_isStarting = false;
    m_sinceHeard.start();
    m_lastHeard = QDateTime::currentDateTime();
    m_covers.reset();
}

void Watchdog::check()
{
    const Duration silence(m_sinceHeard.elapsed());
    if (m_lastHeard.isValid() && silence > m_limits.coverAfter)
        cover();
    for (QWidget* widget : m_covers ? m_covers->widgets() : std::vector<QWidget*>())
        widget->update();
    if (silence > (m_isStarting ? m_limits.startWithin : m_limits.restartAfter))
        m_wall.kill();
}

void Watchdog::cover()
{
    if (m_covers)
        return;
    m_covers.emplace(m_screens, [this](int /*number*/) { return std::make_unique<Cover>(m_lastHeard); });
    QApplication::beep();
}

void Watchdog::takeExit(int exitCode, QProcess::ExitStatus status)
{
    const bool hasCrashed = status == QProcess::CrashExit;
    if (!m_lastHeard.isValid() && hasCrashed)
        printMessage("rhodes: the wall stopped before it had drawn anything");
    if (!m_lastHeard.isValid() || (!hasCrashed && exitCode == 0)) {
        Q_EMIT ended(hasCrashed ? int(ExitCode::Failure) : exitCode);
        return;
    }
    printMessage("rhodes: the wall stopped drawing, and is being restarted");
    cover();
    QTimer::singleShot(m_limits.coverAfter / 2, this, &Watchdog::start);
}

} // namespace rhodes
