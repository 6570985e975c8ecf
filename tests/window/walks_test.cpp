#include "app/window/planner/check_panel.h"
#include "app/window/planner/decide_panel.h"
#include "app/window/planner/floor_view.h"
#include "app/window/planner/what_if_panel.h"
#include "app/window/post_mortem/branch_panel.h"
#include "app/window/post_mortem/explain_panel.h"
#include "app/workspace/counterpart.h"
#include "app/workspace/planner.h"
#include "tests/support/test_suite.h"
#include "tests/window/desk.h"
#include "twin/site/site_file.h"

#include <QSignalSpy>

namespace rhodes::test {

/// A planner's and a post-mortem author's day, by mouse and keyboard.
class WalksTest : public QObject {
    Q_OBJECT

    template <typename Shown>
    static QString textIn(const Desk& desk)
    {
        return textOf(desk.widget<Shown>().list());
    }

    static void design(Desk& desk)
    {
        desk.press(Qt::CTRL | Qt::Key_N);
        desk.fillForm({{"GPUs", "576"}, {"Site file", desk.scratch.path("site.yaml")}});
        QTRY_VERIFY(desk.workspace.planner().state());
    }

private Q_SLOTS:
    void aPlannerOverloadsASiteAndMendsIt()
    {
        Desk desk;
        design(desk);
        Planner& planner = desk.workspace.planner();
        const auto gpus = [&] { return desk.workspace.site().count(Kind::Gpu); };
        QCOMPARE(gpus(), 576U);
        QVERIFY(planner.state()->report.violations.empty());

        const ObjectId rack = *desk.workspace.site().enclosing(desk.workspace.site().objects(Kind::Gpu)[0], Kind::Rack);
        const Box box = desk.workspace.site().box(rack);
        planner.select({desk.workspace.site().parent(rack)});
        auto& floor = desk.widget<FloorView>();
        floor.frameSelection();
        planner.select({rack});
        const glm::vec2 middle(box.base);
        QTest::mousePress(&floor, Qt::LeftButton, {}, floor.pixelOf(middle).toPoint());
        QTest::mouseMove(&floor, floor.pixelOf(middle + box.xAxis * 0.9F).toPoint());
        QTest::mouseRelease(&floor, Qt::LeftButton, {}, floor.pixelOf(middle + box.xAxis * 0.9F).toPoint());
        WAIT_FOR_TEXT(textIn<CheckPanel>(desk), "collision");
        desk.press(Qt::CTRL | Qt::Key_Z);
        QTRY_VERIFY(planner.state()->report.violations.empty());

        planner.select({rack});
        desk.press(Qt::Key_Delete);
        QTRY_COMPARE(gpus(), 504U);
        QCOMPARE(loadSite(planner.state()->file.string())->count(Kind::Gpu), 504U);

        desk.press(Qt::Key_6);
        desk.command("Sweep every single failure");
        WAIT_FOR_TEXT(textIn<WhatIfPanel>(desk), "Single points of failure");
        VERIFY_CONTAINS(textIn<WhatIfPanel>(desk), " 504 ");

        desk.press(Qt::Key_7);
        desk.command("Appraise the plan");
        WAIT_FOR_TEXT(textIn<DecidePanel>(desk), "GPUs| 504");
        VERIFY_CONTAINS(textIn<DecidePanel>(desk), "Bill of materials");

        desk.command("Compare with another plan");
        desk.fillForm({});
        WAIT_FOR_TEXT(textIn<DecidePanel>(desk), "GPUs|576 504");

        // Its own saves must not make the planner reload, but an editor's do.
        const SitePtr appraised = planner.state()->site;
        QTest::qWait(400);
        QVERIFY(planner.state()->site == appraised);
        desk.scratch.write("site-plan.yaml", "base: site.yaml\n");
        QTRY_COMPARE(gpus(), 576U);

        QVERIFY(desk.open("demo"));
        QVERIFY(!desk.workspace.counterpart().workspace());
    }

    void anAuthorFindsTheCauseAndBranchesAFix()
    {
        Desk desk;
        const QString cdu = "building/hall-1/array-1/rack-1/cdu";
        QCOMPARE(desk.scratch
                     .run({"simulate", "demo", "--for", "10m", "--step", "10s", "--no-random-faults", "--fail",
                           cdu + "@2m", "-o", "run.rhodes"})
                     .exitCode,
                 0);
        QVERIFY(desk.open(desk.scratch.path("run.rhodes").toStdString()));
        desk.press(Qt::Key_8);
        WAIT_FOR_TEXT(textIn<ExplainPanel>(desk), "Causes|known");
        VERIFY_CONTAINS(textIn<ExplainPanel>(desk).section('\n', 1, 1), "cdu");
        WAIT_FOR_TEXT(textIn<ExplainPanel>(desk), "GPU-hours");
        VERIFY_CONTAINS(textIn<ExplainPanel>(desk), "Time to an alarm, by the built-in rules|");

        const Time failed = desk.workspace.clock().extent().first + std::chrono::seconds(120);
        desk.workspace.goTo(failed + std::chrono::seconds(10));
        QTRY_VERIFY(desk.workspace.frame()->time() == failed + std::chrono::seconds(10));
        desk.workspace.select(desk.workspace.site().resolve(cdu.toStdString()));
        desk.press(Qt::Key_9);
        desk.press(Qt::Key_B);
        desk.fillForm({{"rack-1/cdu", "Restore"}});
        WAIT_FOR_TEXT(textIn<BranchPanel>(desk), "The changes save");
        QVERIFY(!textIn<BranchPanel>(desk).contains("The changes save 0 "));
    }
};

RHODES_TEST(WalksTest)

} // namespace rhodes::test

#include "walks_test.moc"
