#include "importers/models/load_models.h"
#include "render/overlay.h"
#include "tests/support/program.h"
#include "tests/support/test_suite.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QtEndian>

namespace rhodes::test {

class PictureCommandsTest : public QObject {
    Q_OBJECT

    static int alarmPixelsIn(const QString& file)
    {
        const QImage image(file);
        const QRgb red = qRgb(render::downColour.red, render::downColour.green, render::downColour.blue);
        int count = 0;
        for (int index = 0; index < image.width() * image.height(); ++index)
            count += image.pixel(index % image.width(), index / image.width()) == red ? 1 : 0;
        return count;
    }

private Q_SLOTS:
    void rendersARecordingAtATime()
    {
        const Scratch scratch;
        const QString rack = "building/hall-1/array-1/rack-3";
        QCOMPARE(scratch
                     .run({"simulate", "demo", "--for", "20s", "--no-random-faults", "--fail", rack + "@10s", "-o",
                           "run.rhodes"})
                     .exitCode,
                 0);
        for (const QString time : {"+5s", "+15s"}) {
            const Outcome outcome = scratch.run({"render", "run.rhodes", "--at", time, "--focus", rack, "--bare",
                                                 "--size", "480x300", "-o", time + ".png"});
            QCOMPARE(outcome.err, "");
        }
        QCOMPARE(QImage(scratch.path("+5s.png")).size(), QSize(480, 300));
        QCOMPARE(alarmPixelsIn(scratch.path("+5s.png")), 0);
        QCOMPARE_GT(alarmPixelsIn(scratch.path("+15s.png")), 200);
    }

    void refusesBadInputAndWritesNothing_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("message");
        QTest::newRow("overlay") << "render demo --overlay gpu.lode -o a.png" << R"(did you mean "gpu.load")";
        QTest::newRow("path") << "render demo --focus coling -o a.png" << R"(did you mean "cooling")";
        QTest::newRow("size") << "render demo --size 100 -o a.png" << "such as 1920x1080";
        QTest::newRow("huge") << "render demo --size 99999x100 -o a.png" << "from 16 to 8192";
        QTest::newRow("layer") << "render demo --hide powr -o a.png" << R"(did you mean "power")";
        QTest::newRow("trace") << "render demo --trace power -o a.png" << "--select PATH";
        QTest::newRow("time") << "render demo --at +400d -o a.png" << "within a day";
        QTest::newRow("picture type") << "render demo -o a.jpg" << "must end in .png";
        QTest::newRow("model type") << "export demo -o a.obj" << ".glb";
        QTest::newRow("quality") << "bench demo --quality fats" << R"(did you mean "fast")";
    }

    void refusesBadInputAndWritesNothing()
    {
        QFETCH(QString, command);
        QFETCH(QString, message);
        const Scratch scratch;
        const Outcome outcome = scratch.run(command.split(' '));
        QCOMPARE(outcome.exitCode, 2);
        VERIFY_CONTAINS(outcome.err, message);
        QCOMPARE(scratch.files(), QStringList());
    }

    void saysWhatToInstallWithoutADriver()
    {
        const Scratch scratch;
        qputenv("VK_DRIVER_FILES", scratch.path("none.json").toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("VK_DRIVER_FILES"); });
        const Outcome outcome = scratch.run({"render", "demo", "-o", "a.png"});
        QCOMPARE(outcome.exitCode, 2);
        VERIFY_CONTAINS(outcome.err, "apt install mesa-vulkan-drivers");
        QCOMPARE(scratch.run({"export", "demo", "-o", "a.glb"}).exitCode, 0);
    }

    void benchKeepsItsFrames()
    {
        const Scratch scratch;
        const Outcome outcome =
            scratch.run({"bench", "demo", "--frames", "3", "--size", "320x200", "--save", "frames", "--json"});
        const QJsonObject result = QJsonDocument::fromJson(outcome.out.toUtf8()).object();
        QCOMPARE(result["gpus"].toInt(), 1024);
        QCOMPARE_GT(result["mean_ms"].toDouble(), 0);
        QCOMPARE(QDir(scratch.path("frames")).entryList({"*.png"}).size(), 3);
        QVERIFY(QImage(scratch.path("frames/frame-0001.png")) != QImage(scratch.path("frames/frame-0002.png")));
    }

    void anExportOpensInAssimp()
    {
        const Scratch scratch;
        scratch.write("site.yaml",
                      "title: 'A \"tall\" tank'\ncontains: [{type: tank, width: 4 m, depth: 4 m, height: 9 m}]");
        QCOMPARE(scratch.run({"export", "site.yaml", "-o", "tank.glb"}).exitCode, 0);
        const Mesh tank = loadModel(scratch.path("tank.glb").toStdString());
        // The highest point of an upright tank is in the middle of its roof.
        const glm::vec3 peak =
            std::ranges::max(tank.vertices, {}, [](const MeshVertex& vertex) { return vertex.position.z; }).position;
        QCOMPARE_LT(std::hypot(peak.x, peak.y), 0.12F);

        QCOMPARE(scratch.run({"export", "demo", "-o", "demo.glb"}).exitCode, 0);
        QCOMPARE_GT(loadModel(scratch.path("demo.glb").toStdString()).indices.size(), 20'000U);
    }

    void anExportSharesMeshesAmongNamedNodes()
    {
        const Scratch scratch;
        QCOMPARE(scratch.run({"export", "colossus", "-o", "site.glb"}).exitCode, 0);
        QFile file(scratch.path("site.glb"));
        QVERIFY(file.open(QFile::ReadOnly));
        const QByteArray bytes = file.readAll();
        QCOMPARE_LT(bytes.size(), 5'000'000);
        QCOMPARE(qFromLittleEndian<quint32>(bytes.data() + 8), bytes.size());
        const QJsonObject root =
            QJsonDocument::fromJson(bytes.mid(20, qFromLittleEndian<quint32>(bytes.data() + 12))).object();
        std::map<int, int> racksByMesh;
        for (const QJsonValue node : root["nodes"].toArray()) {
            if (const QString name = node["name"].toString(); name.contains("/array-") && name.contains("/rack-"))
                ++racksByMesh[node["mesh"].toInt()];
        }
        QCOMPARE(racksByMesh.size(), 1U);
        QCOMPARE(racksByMesh.begin()->second, 1568);
    }
};
RHODES_TEST(PictureCommandsTest)

} // namespace rhodes::test

#include "picture_commands_test.moc"
