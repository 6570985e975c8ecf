#include "tests/support/test_suite.h"
#include "twin/site/site_file.h"

#include <QTemporaryDir>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <fstream>
#include <set>

namespace rhodes::test {
namespace {

const std::string smallTypes = R"(types:
  chip: {kind: gpu, tdp: 0.5 kW (published)}
  node: {kind: server, height: 4 U, contains: [{type: chip, count: 4}, {type: link, count: 3}]}
  cabinet: {kind: rack, contains: [{type: node, count: 4, u: 3, every: 5}]}
)";

std::string feedsOf(const Site& site)
{
    std::string text;
    for (const Feed& feed : site.power().all())
        text += fmt::format("{}{}{} ", site.name(feed.from), feed.standby ? "~" : ">", site.name(feed.to));
    return text;
}

std::set<ObjectId> neighboursOf(const Site& site, ObjectId object)
{
    std::set<ObjectId> found;
    for (const ObjectId link : site.under(object, Kind::Link).slice(site.objects(Kind::Link)))
        if (const auto end = site.farEnd(link))
            found.insert(*end);
    for (const ObjectId link : site.linksInto(object))
        found.insert(site.parent(link));
    return found;
}

} // namespace

class ExpansionTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void changesEntriesAtAnyDepth()
    {
        const auto site = parseSite(smallTypes + R"(
  short: {like: cabinet, change: {server: {count: 2}, server/gpu: {count: 6, tdp: 300 W}}}
  pair: {kind: yard, contains: [{type: grid}, {type: tank, east_of: grid, gap: 5 m}]}
contains:
  - {name: a, type: cabinet}
  - {name: b, type: short}
  - {name: c, type: short, change: {Server/GPU: {count: 1}, server: {contains: [{name: extra, type: link}]}}}
  - {type: pair, change: {tank: {type: tower, north_of: grid}}}
)");
        QCOMPARE(site->under(site->resolve("a"), Kind::Gpu).count, 16U);
        QCOMPARE(site->under(site->resolve("b"), Kind::Gpu).count, 12U);
        QCOMPARE(site->under(site->resolve("c"), Kind::Gpu).count, 2U);
        QCOMPARE(site->under(site->resolve("c"), Kind::Link).count, 8U);
        QCOMPARE(site->type(site->resolve("a/server-1/gpu-1")).number("tdp"), 500);
        QCOMPARE(site->type(site->resolve("c/server-1/gpu-1")).number("tdp"), 300);
        const ObjectId moved = site->resolve("yard/tank");
        QCOMPARE(site->kind(moved), Kind::Tower);
        QCOMPARE(site->box(moved).base - site->box(site->resolve("yard/grid")).base, glm::vec3(0, 15, 0));
    }

    void stretchesABlockToWhatItStandsBeside()
    {
        const auto site = parseSite(R"(
contains:
  - {type: building, width: 50 m, depth: 8 m}
  - {type: yard, count: 2, width: 6 m, depth: 10 m, turn: 90, north_of: building, align: stretch}
  - {type: hall, width: 5 m, depth: 20 m, east_of: building, align: stretch})");
        const Bounds second = site->box(site->resolve("yard-2")).bounds();
        QCOMPARE(glm::vec2(second.size()), glm::vec2(24, 6));
        QCOMPARE(second.high.x, site->box(site->resolve("building")).bounds().high.x);
        QCOMPARE(site->box(site->resolve("hall")).size.y, 20.0F); // It never shrinks.
    }

    void wiresEachGroupByItself()
    {
        const auto site = parseSite(R"(
contains: [{name: t, type: transformer, count: 4}, {name: u, type: ups, count: 4}, {type: hall, count: 2}]
power: [{from: t-*, to: u-*, rotate: 1, groups: hall-*}])");
        QCOMPARE(feedsOf(*site), "t-1>u-2 t-2>u-1 t-3>u-4 t-4>u-3 ");
    }

    void numbersObjectsDepthFirst()
    {
        const auto site =
            parseSite(smallTypes + "contains: [{type: cabinet, count: 12 (reported), tags: {tenant: acme}}]");
        const ObjectId gpu = site->resolve("rack-03/server-2/gpu-4");
        QCOMPARE(site->count(Kind::Gpu), 192U);
        QCOMPARE(site->indexInKind(gpu), 2U * 16 + 4 + 3);
        QCOMPARE(site->under(site->resolve("rack-03"), Kind::Gpu), (Range{32, 16}));
        QCOMPARE(site->path(gpu), "rack-03/server-2/gpu-4");
        QCOMPARE(site->tag(gpu, "tenant"), "acme");
        QCOMPARE(site->type(gpu).number("tdp"), 500.0);
        QCOMPARE(site->type(gpu).figure("tdp")->basis, Basis::Published);
        QCOMPARE(site->slot(site->resolve("rack-03")).countBasis, Basis::Reported);
    }

    void findsByPathAliasAndEitherCase()
    {
        const auto site = parseSite(
            smallTypes +
            "contains: [{type: cabinet, count: 2}]\naliases: [{for: rack-*/server-*, hostname: 'dgx###', first: 0}]");
        const ObjectId gpu = site->resolve("rack-2/server-2/gpu-1");
        QCOMPARE(site->find("DGX005/gpu-1"), gpu);
        QCOMPARE(site->find("/Rack-2/SERVER-2/gpu-1/"), gpu);
        QCOMPARE(site->find("/"), rootObject);
        QCOMPARE(errorOf([&] { site->resolve("rak-2/server-22"); }),
                 R"(unknown path "rak-2/server-22"; did you mean "rack-2/server-2"?)");
        VERIFY_CONTAINS(errorOf([&] { site->resolve("dxg007"); }), R"("dgx007"?)");
    }

    void typesBuildOnEachOther()
    {
        const auto site = parseSite(smallTypes + R"(  hot-chip: {like: chip, tdp: 900 W}
contains:
  - {name: old, type: cabinet}
  - {name: new, type: Cabinet, swap: {chip: hot-chip}, contains: [{type: switch}]}
)");
        QCOMPARE(site->type(site->resolve("old/server-1/gpu-1")).number("tdp"), 500.0);
        QCOMPARE(site->type(site->resolve("new/server-1/gpu-1")).number("tdp"), 900.0);
        QCOMPARE(site->count(Kind::Switch), 1U);
    }

    void buildsOnOtherFiles()
    {
        const QTemporaryDir folder;
        const auto write = [&](const char* name, std::string_view text) {
            const std::string file = folder.filePath(name).toStdString();
            std::ofstream(file) << text;
            return file;
        };
        write("chips.yaml", "h100: {like: h100, tdp: 600 W}\nour-chip: {kind: gpu, tdp: 900 W}");
        write("capped.yaml", "base: demo\ncatalogue: chips.yaml\ntypes: {h100: {like: h100, idle_power: 10 W}}");
        const auto site = loadSite(write("grown.yaml", R"(base: capped.yaml
change: {power/megapack: {rating: 1 MW}}
contains: [{type: gpu-server, swap: {h100: our-chip}}])"));
        const EquipmentType& capped = site->type(site->resolve("node-00000/gpu-1"));
        QCOMPARE(capped.number("tdp"), 600);
        QCOMPARE(capped.number("idle_power"), 10);
        QCOMPARE(capped.number("flops"), 989);
        QCOMPARE(site->type(site->resolve("server/gpu-1")).number("tdp"), 900);
        QCOMPARE(site->type(site->resolve("power/megapack")).number("rating"), 1e6);
        QCOMPARE(site->title(), "grown");
        QCOMPARE(site->type(rootObject).note, "Based on capped.yaml.");
        VERIFY_CONTAINS(errorOf([&] { loadSite(write("self.yaml", "base: self.yaml")); }),
                        "self.yaml:1: the bases run");
    }

    void placesThingsWhereTheFileSays()
    {
        const auto site = parseSite(smallTypes + R"(contains:
  - type: hall
    width: 30 m
    depth: 20 m
    at: [100 m, 200 m]
    contains:
      - {type: cabinet, count: 6, columns: 3, spacing: [0 m, 2 m], alternate: true, at: [5 m, 4 m]}
      - {type: tray, along: rack, offset: 1 m}
      - {type: cdu, north_of: rack, gap: 3 m, align: west, width: 1 m, depth: 1 m}
)");
        const auto distance = [&](const char* path, glm::vec3 expected) {
            return glm::distance(site->box(site->resolve(path)).base, expected);
        };
        COMPARE_NEAR(distance("hall/rack-1", {105.3, 204.6, 0}), 0, 1e-3);
        COMPARE_NEAR(distance("hall/rack-6", {106.5, 207.8, 0}), 0, 1e-3);
        COMPARE_NEAR(distance("hall/tray-1", {105.9, 203.6, 3.05}), 0, 1e-3);
        COMPARE_NEAR(distance("hall/tray-2", {105.9, 208.8, 3.05}), 0, 1e-3);
        COMPARE_NEAR(distance("hall/cdu", {105.5, 211.9, 0}), 0, 1e-3);
        COMPARE_NEAR(site->box(site->resolve("hall/rack-1/server-2")).base.z, 0.08 + 7 * 0.04445, 1e-4);
        QCOMPARE(site->box(site->resolve("hall/rack-6")).xAxis.x, -1.0F);
    }

    void sharesOutFeeds_data()
    {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("feeds");
        QTest::newRow("spread") << "from: a-*, to: b-*" << "a-1>b-1 a-1>b-2 a-2>b-3 a-2>b-4 ";
        QTest::newRow("gather") << "from: b-*, to: a-*" << "b-1>a-1 b-2>a-1 b-3>a-2 b-4>a-2 ";
        QTest::newRow("alternate") << "from: a-*, to: b-*, mode: alternate" << "a-1>b-1 a-1>b-3 a-2>b-2 a-2>b-4 ";
        QTest::newRow("rotate") << "from: a-*, to: b-*, rotate: 1, standby: true" << "a-1~b-3 a-1~b-4 a-2~b-1 a-2~b-2 ";
        QTest::newRow("all") << "from: a-*, to: 'b-{2..3}', mode: all" << "a-1>b-2 a-1>b-3 a-2>b-2 a-2>b-3 ";
    }
    void sharesOutFeeds()
    {
        QFETCH(QString, rule);
        QFETCH(QString, feeds);
        const auto site = parseSite(
            "contains: [{name: a, type: switchgear, count: 2}, {name: b, type: switchgear, count: 4}]\npower: [{" +
            rule.toStdString() + "}]");
        QCOMPARE(feedsOf(*site), feeds.toStdString());
    }

    void joinsRails()
    {
        const auto site =
            parseSite(smallTypes + "contains: [{type: cabinet, count: 4}, {type: switch, count: 6}]\nfabric: [{links: "
                                   "rack-*/server-*/link-*, to: switch-*, groups: 2}]");
        QCOMPARE(site->farEnd(site->resolve("rack-2/server-3/link-2")), site->resolve("switch-2"));
        QCOMPARE(site->farEnd(site->resolve("rack-3/server-1/link-2")), site->resolve("switch-5"));
        for (const ObjectId leaf : site->objects(Kind::Switch))
            QCOMPARE(site->linksInto(leaf).size(), 8U);
    }

    void joinsGrids()
    {
        const std::string racks = smallTypes + "contains: [{type: cabinet, count: 16}]\nfabric: [{links: "
                                               "rack-*/server-*/link-*, size: [4, 4, 4], topology: ";
        const auto torus = parseSite(racks + "torus}]");
        for (const ObjectId server : torus->objects(Kind::Server))
            QCOMPARE(neighboursOf(*torus, server).size(), 6U);
        const auto mesh = parseSite(racks + "mesh}]");
        QCOMPARE(neighboursOf(*mesh, mesh->objects(Kind::Server).back()).size(), 3U);
    }

    void joinsADragonfly()
    {
        const auto site = parseSite(R"(contains:
  - {type: switch, count: 20, contains: [{name: local, type: link, count: 2}, {name: global, type: link}]}
fabric:
  - {links: switch-*/local-*, topology: within-groups, groups: 5}
  - {links: switch-*/global, topology: between-groups, groups: 5}
)");
        std::set<std::pair<unsigned, unsigned>> joinedGroups;
        for (const ObjectId link : site->objects(Kind::Link)) {
            const std::pair groups{site->indexInKind(site->parent(link)) / 4,
                                   site->indexInKind(*site->farEnd(link)) / 4};
            QCOMPARE(groups.first != groups.second, site->name(link) == "global");
            joinedGroups.insert(groups);
        }
        QCOMPARE(joinedGroups.size(), 25U);
    }

    void explainsABrokenFile_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("no site") << "title: x" << R"(it has no "contains")";
        QTest::newRow("key") << "contians: []" << R"(site.yaml:5: unknown key "contians"; did you mean "contains"?)";
        QTest::newRow("entry key") << "contains:\n - {type: cabinet, cuont: 2}"
                                   << R"(site.yaml:6: unknown key "cuont"; did you mean "count"?)";
        QTest::newRow("type key") << "contains: [{tpye: cabinet}]" << R"(did you mean "type"?)";
        QTest::newRow("type") << "contains: [{type: cabnet}]" << R"(unknown type "cabnet"; did you mean "cabinet"?)";
        QTest::newRow("unit") << "contains: [{type: chip, tdp: 700}]" << "needs a unit";
        QTest::newRow("limit") << "contains: [{type: chip, tdp: -1 W}]" << "can be at least";
        QTest::newRow("mark") << "contains: [{type: chip, tdp: 5 W (reproted)}]" << R"(did you mean "reported"?)";
        QTest::newRow("count") << "contains: [{type: cabinet, count: 2.5}]" << "whole number";
        QTest::newRow("same name") << "contains: [{type: cabinet}, {type: cabinet}]"
                                   << R"(two objects here are named "rack")";
        QTest::newRow("bad name") << "contains: [{type: cabinet, name: a/b}]" << "cannot be a name";
        QTest::newRow("full rack") << "contains: [{type: rack, contains: [{type: node, count: 13}]}]" << "reaches U52";
        QTest::newRow("same unit") << "contains: [{type: cabinet, contains: [{type: switch, u: 4}]}]" << "both take U4";
        QTest::newRow("beside nothing") << "contains: [{type: cabinet}, {type: grid, east_of: rak}]"
                                        << R"(did you mean "rack"?)";
        QTest::newRow("like itself") << "  a: {like: b}\n  b: {like: a}" << "is like itself";
        QTest::newRow("holds itself") << "  a: {kind: yard, contains: [{type: a}]}\ncontains: [{type: a}]"
                                      << "contains itself";
        QTest::newRow("pattern")
            << "contains: [{type: grid}, {type: cabinet, count: 2}]\npower: [{from: grid, to: rakc-*}]"
            << R"(site.yaml:6: unknown object "rakc-*"; did you mean "rack-*"?)";
        QTest::newRow("circle") << "contains: [{type: ups, count: 3}]\npower: [{from: ups-*, to: ups-*, rotate: 1}]"
                                << "site.yaml:6: \"ups-1\" would supply itself with power: the feeds run in a circle";
        QTest::newRow("rule that closes a circle")
            << "contains: [{type: ups, count: 3}]\npower:\n - {from: ups-1, to: ups-2}\n - {from: ups-2, to: ups-1}\n"
               " - {from: ups-2, to: ups-3}"
            << "site.yaml:8:";
        QTest::newRow("backwards") << "contains: [{type: ups}, {type: cabinet}]\npower: [{from: rack, to: ups}]"
                                   << R"(site.yaml:6: "rack" is a rack, which supplies no power)";
        QTest::newRow("into the grid") << "contains: [{type: ups}, {type: grid}]\npower: [{from: ups, to: grid}]"
                                       << "nothing supplies a grid";
        QTest::newRow("wrong heading") << "contains: [{type: ups}, {type: cabinet}]\ncoolant: [{from: ups, to: rack}]"
                                       << "supplies no coolant";
        QTest::newRow("kind key") << "  a: {knid: rack}" << R"(site.yaml:5: unknown key "knid"; did you mean "kind"?)";
        QTest::newRow("links key") << "contains: [{type: node}]\nfabric: [{lnks: a}]" << R"(did you mean "links"?)";
        QTest::newRow("bare entry") << "contains: [cabinet]" << "as in {type: cabinet}";
        QTest::newRow("thousands") << "contains: [{type: cabinet, count: 1,000}]" << R"(a comma cuts "1,000" in two)";
        QTest::newRow("tab") << "contains:\n\t- {type: rack}" << "indent with spaces";
        QTest::newRow("bare range") << "power: [{from: a, to: rack-{1..2}}]" << "put a pattern in quotes";
        QTest::newRow("idle above rated") << "contains: [{type: chip, idle_power: 900 W}]" << "site.yaml:5: idle_power";
        QTest::newRow("hall in a rack") << "contains: [{type: rack, contains: [{type: hall}]}]" << "cannot be mounted";
        QTest::newRow("key without effect") << "contains: [{type: rack, offset: 1 m}]" << R"(without "along")";
        QTest::newRow("alias of nothing") << "contains: [{type: rack}]\naliases: [{for: rack}]" << "site.yaml:6:";
        QTest::newRow("base") << "base: colosus" << R"(site.yaml:5: unknown site "colosus"; did you mean "colossus"?)";
        QTest::newRow("catalogue elsewhere") << "catalogue: ../types.yaml" << "outside the folder";
        QTest::newRow("no link")
            << "contains: [{type: node}, {type: switch}]\nfabric: [{links: server/gpu-*, to: switch}]"
            << "is not a link";
        QTest::newRow("change of nothing") << "contains: [{type: cabinet, change: {server/gpus: {count: 2}}}]"
                                           << R"(site.yaml:5: unknown entry "gpus"; did you mean "gpu"?)";
        QTest::newRow("mistyped change") << "contains: [{type: cabinet, change: {server: {cuont: 2}}}]"
                                         << R"(did you mean "count"?)";
        QTest::newRow("change without keys") << "contains: [{type: cabinet, change: {server: 2}}]" << "key: value";
        QTest::newRow("too many groups")
            << "contains: [{type: grid}, {type: ups, count: 2}]\npower: [{from: grid, to: ups-*, groups: ups-*}]"
            << "this makes 2 groups";
        QTest::newRow("one hostname") << "contains: [{type: node, count: 2}]\naliases: [{for: server-*, hostname: a}]"
                                      << "would name two objects";
        QTest::newRow("model elsewhere") << "contains: [{type: grid, model: ../x.obj}]" << "outside the folder";
        QTest::newRow("too large") << "contains: [{type: hall, count: 9000, columns: 90, contains: [{type: cabinet, "
                                      "count: 9000, columns: 90}]}]"
                                   << "past the limit of 100,000,000";
    }
    void explainsABrokenFile()
    {
        QFETCH(QString, text);
        QFETCH(QString, message);
        VERIFY_CONTAINS(errorOf([&] { parseSite(smallTypes + text.toStdString()); }), message);
    }
};
RHODES_TEST(ExpansionTest)

} // namespace rhodes::test

#include "expansion_test.moc"
