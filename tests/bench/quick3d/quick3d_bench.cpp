// The baseline for frame times: bench_quick3d RACKS FRAMES prints the mean in milliseconds.
// It orbits a site in Qt Quick 3D, with one instanced box for each rack, server and GPU. It has no
// shadows, labels, plant or changing state, all of which favours it.
#include <QElapsedTimer>
#include <QGuiApplication>
#include <QQmlComponent>
#include <QQmlContext>
#include <QQmlEngine>
#include <QQuick3DInstancing>
#include <QQuickWindow>
#include <fmt/format.h>

#include <cmath>

namespace {

class Boxes : public QQuick3DInstancing {
public:
    explicit Boxes(int racks) : m_perRow(int(std::ceil(std::sqrt(racks * 4.0))))
    {
        for (int rack = 0; rack < racks; ++rack) {
            const auto [row, column] = std::div(rack, m_perRow);
            const QVector3D foot(float(column) * 0.7F - width() / 2, 0, float(row) * 2.8F - width() / 2);
            add(foot + QVector3D(0, 1.1F, 0), {0.6F, 2.2F, 1.2F}, Qt::darkGray);
            for (int server = 0; server < 8; ++server) {
                const float height = 0.4F + float(server) * 0.22F;
                add(foot + QVector3D(0, height, 0.2F), {0.5F, 0.18F, 0.85F}, Qt::gray);
                for (int gpu = 0; gpu < 8; ++gpu)
                    add(foot + QVector3D((float(gpu) - 3.5F) * 0.058F, height, 0.63F), {0.05F, 0.12F, 0.03F},
                        QColor::fromHsv((rack * 7 + server * 3 + gpu) % 120, 200, 230));
            }
        }
    }

    float width() const { return float(m_perRow) * 0.7F; }

private:
    void add(QVector3D centre, QVector3D size, const QColor& colour)
    {
        constexpr float builtInCubeWidth = 100;
        const InstanceTableEntry entry = calculateTableEntry(centre, size / builtInCubeWidth, {}, colour);
        m_table.append(reinterpret_cast<const char*>(&entry), sizeof entry);
    }

    QByteArray getInstanceBuffer(int* count) override
    {
        *count = int(m_table.size() / sizeof(InstanceTableEntry));
        return m_table;
    }

    int m_perRow;
    QByteArray m_table;
};

constexpr auto scene = R"(
import QtQuick
import QtQuick3D
Window {
    width: 1920; height: 1080; visible: true
    View3D {
        anchors.fill: parent
        environment: SceneEnvironment { clearColor: "#14171c"; backgroundMode: SceneEnvironment.Color }
        Node {
            NumberAnimation on eulerRotation.y { from: 0; to: 360; duration: 60000; loops: -1 }
            PerspectiveCamera { y: span * 0.7; z: span * 0.9; eulerRotation.x: -42; clipNear: 1 }
        }
        DirectionalLight { eulerRotation.x: -50; eulerRotation.y: 25 }
        Model { source: "#Cube"; instancing: boxes; materials: DefaultMaterial {} }
    }
})";

} // namespace

int main(int argc, char** argv)
{
    const QGuiApplication application(argc, argv);
    const int racks = argc == 3 ? QString(argv[1]).toInt() : 0;
    const int frames = argc == 3 ? QString(argv[2]).toInt() : 0;
    if (racks <= 0 || frames <= 0)
        qFatal("usage: bench_quick3d RACKS FRAMES");
    Boxes boxes(racks);
    QQmlEngine engine;
    engine.rootContext()->setContextProperty("boxes", &boxes);
    engine.rootContext()->setContextProperty("span", boxes.width());
    QQmlComponent component(&engine);
    component.setData(scene, {});
    const std::unique_ptr<QQuickWindow> window(qobject_cast<QQuickWindow*>(component.create()));
    if (!window)
        qFatal("%s", qPrintable(component.errorString()));

    constexpr int warmUp = 2;
    int drawn = 0;
    QElapsedTimer clock;
    const auto count = [&] {
        if (++drawn == warmUp)
            clock.start();
        if (drawn == warmUp + frames) {
            fmt::print("{:.1f}\n", double(clock.nsecsElapsed()) / 1e6 / frames);
            QCoreApplication::exit();
        }
    };
    // The signal comes from the render thread.
    QObject::connect(window.get(), &QQuickWindow::frameSwapped, &application, count, Qt::QueuedConnection);
    return QGuiApplication::exec();
}
