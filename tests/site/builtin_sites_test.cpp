#include "tests/support/test_suite.h"
#include "twin/site/route.h"
#include "twin/site/site_file.h"

#include <QFile>

#include <set>

namespace rhodes::test {

class BuiltinSitesTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void colossusHasItsWorkedCounts()
    {
        const auto site = loadSite("Colossus");
        QCOMPARE(site->count(Kind::Gpu), 100'352U);
        QCOMPARE(site->count(Kind::Cdu), 1'568U);
        QCOMPARE(site->count(Kind::Battery), 208U);
        QCOMPARE(site->slot(site->objects(Kind::Battery).front()).countBasis, Basis::Assumed);
        std::size_t links = 0;
        std::set<ObjectId> switches;
        for (const ObjectId link : site->objects(Kind::Link)) {
            QVERIFY(site->farEnd(link));
            if (site->type(link).word("role") == "compute" && ++links)
                switches.insert(*site->farEnd(link));
        }
        QCOMPARE(links, 301'056U);
        QCOMPARE(switches.size(), 3'920U);
        for (const ObjectId one : site->objects(Kind::Switch))
            QVERIFY(site->linksInto(one).size() + site->under(one, Kind::Link).count <= 128);

        const ObjectId server = site->parent(site->resolve("hall-2/array-07/rack-3/server-5/gpu-1"));
        QCOMPARE(site->under(server, Kind::Link).count, 9U);
        QCOMPARE(site->under(site->parent(server), Kind::Pump).count, 2U);
        QVERIFY(!CableRouter(site).trays(site->resolve("hall-2/array-07/rack-3/server-5/rail-1")).empty());
    }

    void theDemoHasOneOfEverything()
    {
        const auto site = loadSite("demo");
        for (const Kind kind : allKinds)
            QVERIFY2(kind == Kind::Job || site->count(kind) > 0, kindName(kind).data());
    }

    void theManualsExampleExpands()
    {
        QFile manual(RHODES_SOURCE_DIR "/docs/site-format.md");
        QVERIFY(manual.open(QIODevice::ReadOnly));
        const auto site = parseSite(QString(manual.readAll()).section("```", 1, 1).section('\n', 1).toStdString());
        QCOMPARE(site->path(site->resolve("gpu080/gpu-8")), "row-2/rack-10/server-4/gpu-8");
    }

    void anUnknownSiteNamesTheNearest()
    {
        VERIFY_CONTAINS(errorOf([] { loadSite("colosus"); }), R"(did you mean "colossus"?)");
        VERIFY_CONTAINS(errorOf([] { loadSite("absent.yaml"); }), "cannot read absent.yaml: No such file");
    }
};
RHODES_TEST(BuiltinSitesTest)

} // namespace rhodes::test

#include "builtin_sites_test.moc"
