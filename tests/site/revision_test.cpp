#include "tests/support/test_suite.h"
#include "twin/site/provisional.h"
#include "twin/site/revision.h"
#include "twin/site/site_codec.h"
#include "twin/site/site_file.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <random>

namespace rhodes::test {
namespace {

SitePtr racksOf(int servers, std::string_view aliases = {})
{
    return parseSite(fmt::format(R"(contains:
  - {{type: rack, count: 2, tags: {{a: b}}, contains: [{{type: server, count: {}, contains: [{{type: link}}]}}]}}
  - {{type: switch}}
  - {{type: grid}}
power: [{{from: grid, to: rack-*}}]
fabric: [{{links: rack-*/server-*/link, to: switch}}]
aliases: [{}])",
                                 servers, aliases));
}

} // namespace

class RevisionTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void keysSurviveRenumberingAndAreNeverReused()
    {
        const auto first = racksOf(3);
        const ObjectKey kept = first->key(first->resolve("rack-2/server-1"));
        const ObjectKey removed = first->key(first->resolve("rack-2/server-3"));
        const auto second = revise(*first, racksOf(2)->data());
        const auto third = revise(*second, racksOf(3)->data());
        QCOMPARE(second->find(kept), second->resolve("rack-2/server-1"));
        QCOMPARE(third->find(kept), third->resolve("rack-2/server-1"));
        QVERIFY(!second->find(removed));
        QVERIFY(!third->find(removed));
    }

    void aMovedHostKeepsItsKey()
    {
        const auto first = racksOf(2, "{for: rack-1/server-1, hostname: db}");
        const auto second = revise(*first, racksOf(2, "{for: rack-2/server-2, hostname: DB}")->data());
        QCOMPARE(second->key(second->resolve("db/link")), first->key(first->resolve("db/link")));
        QCOMPARE(second->key(second->resolve("rack-1/server-1")).serial, 4U);
    }

    void unknownHostsGoToAnUnplacedHall()
    {
        const auto planned = racksOf(2, "{for: rack-1/server-1, hostname: db}");
        const auto first =
            withHosts(planned, std::vector<Host>{{"node10", 2}, {"db"}, {"node9"}, {"a/b"}, {"cdu7", 0, Kind::Cdu}});
        QCOMPARE(first->count(Kind::Server), 7U);
        QVERIFY(first->resolve("node9") < first->resolve("node10"));
        QCOMPARE(first->path(first->resolve("a/b")), "unplaced/row-1/rack-1/a_b");
        QCOMPARE(first->kind(first->resolve("cdu7")), Kind::Cdu);
        QCOMPARE(withHosts(first, std::vector<Host>{{"NODE10", 1}}), first);

        std::vector<Host> more{{"node9", 8}};
        for (int host = 0; host < 500; ++host)
            more.push_back({fmt::format("late{}", host), 4});
        const auto second = withHosts(first, more);
        QCOMPARE(second->under(second->resolve("node9"), Kind::Gpu).count, 8U);
        for (const char* name : {"node10/gpu-2", "db"}) {
            QCOMPARE(second->key(second->resolve(name)), first->key(first->resolve(name)));
            COMPARE_NEAR(glm::distance(second->box(second->resolve(name)).base, first->box(first->resolve(name)).base),
                         0, 1e-3);
        }
    }

    void aStoredSiteComesBackWhole()
    {
        const auto site = revise(*racksOf(1), racksOf(3, "{for: rack-*/server-*, serial: 'S##'}")->data());
        const auto copy = decodeSite(encodeSite(*site));
        QCOMPARE(copy->objectCount(), site->objectCount());
        for (ObjectId id; id.index < site->objectCount(); ++id.index) {
            QCOMPARE(copy->path(id), site->path(id));
            QCOMPARE(copy->key(id), site->key(id));
            QCOMPARE(copy->farEnd(id), site->farEnd(id));
            QCOMPARE(copy->box(id).base, site->box(id).base);
            QCOMPARE(copy->tag(id, "a"), site->tag(id, "a"));
        }
        QVERIFY(std::ranges::equal(copy->power().all(), site->power().all()));
        QCOMPARE(copy->find("S05"), site->resolve("rack-2/server-2"));
    }

    void aDamagedSiteIsRefused()
    {
        const auto site = racksOf(3);
        const std::string bytes = encodeSite(*site);
        for (std::size_t length = 0; length < bytes.size(); ++length)
            VERIFY_CONTAINS(errorOf([&] { decodeSite(bytes.substr(0, length)); }), "damaged");
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            SiteData data = site->data();
            TreeNode& node = data.tree.nodes[random() % data.tree.nodes.size()];
            (round % 2 == 0 ? node.size : node.slot) = 1000 + random() % 0xFFFF0000U;
            VERIFY_CONTAINS(errorOf([&] { const Site damaged(data); }), "damaged");
        }
    }
};
RHODES_TEST(RevisionTest)

} // namespace rhodes::test

#include "revision_test.moc"
