#include "app/window/application.h"

#include "app/cli/command.h"
#include "app/window/theme/theme.h"

#include <fmt/format.h>

#include <cstdlib>

namespace rhodes {

namespace {

const std::function<void()>* inputCheck = nullptr;

void exitWithoutDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/)
{
    if (type != QtFatalMsg)
        return;
    std::string cause = "cannot open a display for the window; set DISPLAY or WAYLAND_DISPLAY, or use a command "
                        "that needs none, such as `rhodes render` (see --help)";
    try {
        (*inputCheck)();
    } catch (const std::exception& error) {
        cause = error.what();
    }
    fmt::print(stderr, "rhodes: {}\n", cause);
    std::_Exit(int(ExitCode::Failure));
}

} // namespace

Application::Application(const std::function<void()>& checkInput)
{
    QCoreApplication::setOrganizationName("rhodes");
    QCoreApplication::setApplicationName("rhodes");
    // Otherwise the scene's native window would make native windows of all the panels beside it.
    QCoreApplication::setAttribute(Qt::AA_DontCreateNativeWidgetSiblings);
    inputCheck = &checkInput;
    const QtMessageHandler usual = qInstallMessageHandler(exitWithoutDisplay);
    m_application = std::make_unique<QApplication>(m_argumentCount, m_arguments.data());
    qInstallMessageHandler(usual);
    inputCheck = nullptr;
    applyTheme();
}

} // namespace rhodes
