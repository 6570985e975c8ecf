// Times the real window: bench_window SITE FRAMES. Prints one figure a line, as its name and its value.
#include "app/window/application.h"
#include "app/window/companions/companion_pane.h"
#include "app/window/main_window.h"
#include "app/window/viewport/stage.h"
#include "app/window/viewport/viewport.h"
#include "app/window/workbench.h"
#include "tests/bench/window/features.h"

#include <QAction>
#include <QElapsedTimer>
#include <QFile>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSettings>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <ctime>

namespace {

using namespace rhodes;

double peakMegabytes()
{
    QFile status("/proc/self/status");
    status.open(QFile::ReadOnly);
    return QRegularExpression(R"(VmHWM:\s*(\d+))").match(status.readAll()).captured(1).toDouble() / 1024;
}

/// The simulation runs as fast as it is drawn, so that every picture has new state.
void orbit(Workspace& workspace, Stage& stage, int frames)
{
    constexpr int warmUp = 5;
    int drawn = 0;
    int withNewState = 0;
    Time shown;
    QElapsedTimer clock;
    const auto turn = [&] {
        if (++drawn == warmUp)
            clock.start();
        withNewState += drawn > warmUp && shown != workspace.frame()->time() ? 1 : 0;
        shown = workspace.frame()->time();
    };
    // A drag reports more often than pictures are drawn.
    QTimer mouse;
    QObject::connect(&mouse, &QTimer::timeout, [&] {
        render::Camera camera = stage.navigator().camera();
        camera.yaw += 0.01F;
        stage.navigator().jumpTo(camera);
    });
    QObject::connect(&stage, &Stage::drawn, &mouse, turn);
    mouse.start(8);
    workspace.clock().setSpeed(30);
    workspace.clock().follow();
    waitUntil([&] { return drawn >= warmUp + frames; });
    fmt::print("frame_ms {:.1f}\n", double(clock.nsecsElapsed()) / 1e6 / (drawn - warmUp));
    fmt::print("frames_with_new_state_percent {:.0f}\n", 100.0 * withNewState / (drawn - warmUp));
}

/// How long a user's actions keep the window's thread busy, up to the repainted panels, while the site is simulated.
void respond(Workspace& workspace, MainWindow& window)
{
    const auto worstOf = [&](const char* name, const auto& cases, const auto& act) {
        double worstMs = 0;
        for (const auto& one : cases) {
            QElapsedTimer clock;
            clock.start();
            act(one);
            QCoreApplication::sendPostedEvents();
            worstMs = std::max(worstMs, double(clock.nsecsElapsed()) / 1e6);
            idle(150);
        }
        fmt::print("{}_ms {:.1f}\n", name, worstMs);
    };
    const Site& site = workspace.site();
    std::vector<ObjectId> lineage{site.objects(Kind::Gpu).back()};
    while (lineage.back() != rootObject)
        lineage.push_back(site.parent(lineage.back()));
    const QString path = QString::fromStdString(site.path(lineage.front()));
    worstOf("search", QStringList{"g", "gpu", "rack 3 server 2", "node-1", "1", path, ""},
            [&](const QString& text) { window.findChild<QLineEdit*>("search")->setText(text); });
    worstOf("overlay", std::array{"gpu.load", "rack.power", "link.health", "gpu.temperature"},
            [&](const char* metric) { workspace.setOverlay(builtinMetric(metric)); });
    const auto select = [&](ObjectId object) { workspace.select(object); };
    worstOf("select", lineage, select);
    const QList<QAction*> companions = window.workbench().companions().choices();
    worstOf("companion", companions.mid(1) << companions.first(), [&](QAction* companion) { companion->trigger(); });
    companions[2]->trigger();
    worstOf("select_with_diagram", lineage, select);
    companions.first()->trigger();

    const Stalls stalls;
    const ObjectId part = lineage[lineage.size() - 2];
    workspace.intervene(part, 0);
    idle(2500);
    workspace.clock().seek(workspace.clock().extent().first);
    idle(1000);
    workspace.intervene(part, 1);
    idle(1500);
    fmt::print("stall_in_a_hall_failure_ms {}\n", stalls.longestMs());
}

void rest(Workspace& workspace, Stage& stage)
{
    workspace.clock().pause();
    QElapsedTimer clock;
    clock.start();
    waitUntil([&] { return stage.isAtRest(); });
    fmt::print("rest_to_full_ms {}\n", clock.elapsed());

    idle(1000);
    const std::clock_t before = std::clock();
    idle(3000);
    fmt::print("idle_cpu_percent {:.2f}\n", 100.0 * double(std::clock() - before) / CLOCKS_PER_SEC / 3);
}

} // namespace

int main(int argc, char** argv)
{
    QElapsedTimer sinceLaunch;
    sinceLaunch.start();
    if (argc != 3) {
        fmt::print(stderr, "usage: bench_window SITE FRAMES\n");
        return 2;
    }
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    qputenv("XDG_DATA_HOME", settings.path().toUtf8());
    const Application application([] {});
    Workspace workspace;
    QObject::connect(&workspace, &Workspace::failed, [](const QString& message) { qFatal("%s", qPrintable(message)); });
    workspace.open(argv[1]);
    MainWindow window(workspace);
    Stage& stage = window.workbench().viewport().stage();
    window.show();

    bool hasPicture = false;
    QObject::connect(&stage, &Stage::drawn, &window, [&] { hasPicture = true; });
    waitUntil([&] { return hasPicture; });
    fmt::print("first_picture_ms {}\nfirst_picture_mb {:.0f}\n", sinceLaunch.elapsed(), peakMegabytes());

    const QSize wanted(1920, 1080);
    window.resize(window.size() + wanted - stage.size());
    waitUntil([&] { return stage.size() == wanted; });
    orbit(workspace, stage, QString(argv[2]).toInt());
    rest(workspace, stage);
    workspace.clock().setSpeed(1);
    workspace.clock().follow();
    respond(workspace, window);
    fmt::print("peak_mb {:.0f}\n", peakMegabytes());
    window.resize(1600, 900);
    timeFeatures(workspace, window, settings.path());
}
