#include "tests/ingest/ingested.h"
#include "twin/core/files.h"
#include "twin/recording/clip.h"
#include "twin/site/site_file.h"

namespace rhodes::test {
namespace {

const IngestOptions fromMarch{.start = Time(std::chrono::sys_days(std::chrono::March / 1 / 2024))};

SitePtr twoServers()
{
    return parseSite(R"(
title: Two servers
types:
  chip: {kind: gpu}
  box: {kind: server, width: 0.5 m, depth: 1 m, height: 0.2 m, contains: [{type: chip, count: 2}]}
contains: [{type: box, count: 2}]
aliases: [{for: server-*, hostname: "node#"}]
)");
}

} // namespace

class MergingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void serverIsDownWhileAnyFaultIsOpen()
    {
        const Ingested ingested;
        ingested.add("time,host,event,text\n+1h,a,fault_start,fan\n+2h,a,Fault "
                     "Start,GPU\n+3h,a,fault_end,fan\n+4h,a,fault_end,gpu\n"
                     "+5h,a,fault_end,blip\n+5h,a,fault_start,blip\n",
                     fromMarch);
        QCOMPARE(ingested.samples("server.health"),
                 QStringList({"2024-03-01T00:00:00Z a 0", "2024-03-01T01:00:00Z a 2", "2024-03-01T04:00:00Z a 0"}));
        QCOMPARE(ingested.shown("server.health", "a", "+3h30m"), "down");
        QCOMPARE(ingested.shown("server.health", "a", "+6h"), "stale");
    }

    void faultMaySpanFilesIngestedInAnyOrder()
    {
        const Ingested ingested;
        const QString summary = joined(ingested.add(
            "time,host,event,text\n+4h,a,fault_end,repaired\n+6h,b,fault_start,fan\n", fromMarch, "later.csv"));
        VERIFY_CONTAINS(summary, "1 fault ends without a start");
        QCOMPARE(ingested.shown("server.health", "a", "+3h"), "no data");
        ingested.add("time,host,event,text\n+1h,a,fault_start,fan\n", fromMarch, "earlier.csv");
        QCOMPARE(ingested.shown("server.health", "a", "+30m"), "ok");
        QCOMPARE(ingested.shown("server.health", "a", "+3h"), "down");
        QCOMPARE(ingested.shown("server.health", "a", "+5h"), "ok");
    }

    void readsFaultsAsIntervals()
    {
        const Ingested ingested;
        ingested.add("from,to,host,gpu\n+1h,+2h,a,1\n+3h,,a,1\n",
                     {.start = fromMarch.start, .map = "time=from,end=to"});
        QCOMPARE(ingested.values("gpu.health"), std::vector<double>({0, 2, 0, 2}));
        QCOMPARE(ingested.shown("gpu.health", "a/gpu-2", "+90m"), "down");
    }

    void keepsTheCausesOfEvents()
    {
        const Ingested ingested;
        ingested.add("id,time,object,type,severity,cause,text\n8,+2s,b,power_lost,warning,7,\n7,+1s,a,failed,critical,,"
                     "\"x, y\"\n",
                     fromMarch);
        const auto events = ingested.recording()->events(allTime, 10);
        QCOMPARE(events.size(), 2);
        QCOMPARE(events[0].text, "x, y");
        QCOMPARE(events[0].severity, Severity::Critical);
        QVERIFY(events[1].cause == events[0].id);
    }

    void secondIngestChangesNothing()
    {
        const Ingested ingested;
        const QByteArray samples = "time,host,server.power\n+0s,a,1\n+0s,a,2\n+1s,a,3\n";
        const QByteArray faults = "time,host,event\n+0s,a,fault_start\n+1s,a,fault_end\n";
        QCOMPARE(ingested.add(samples, fromMarch).samples, 3);
        QCOMPARE(ingested.add(faults, fromMarch, "faults.csv").events, 2);
        QCOMPARE(ingested.add(samples, fromMarch).samples, 0);
        QCOMPARE(ingested.add(faults, fromMarch, "faults (1).csv").events, 0);
        ingested.add(samples, fromMarch, "table (1).csv");
        QCOMPARE(ingested.values("server.power"), std::vector<double>({1, 2, 3}));
        QCOMPARE(ingested.values("server.health"), std::vector<double>({2, 0}));
    }

    void laterFileAddsHostsAndGpus()
    {
        const Ingested ingested;
        ingested.add("time,host,gpu,gpu.load\n+0s,b,0,10\n", fromMarch);
        ingested.add("time,host,gpu,gpu.load\n+1s,a,0,20\n+2s,b,3,30\n", fromMarch, "more.csv");
        QCOMPARE(ingested.samples("gpu.load"),
                 QStringList({"2024-03-01T00:00:00Z b/gpu-1 10", "2024-03-01T00:00:01Z a/gpu-1 20",
                              "2024-03-01T00:00:02Z b/gpu-4 30"}));
    }

    void badFileLeavesTheRecordingAsItWas()
    {
        const Ingested ingested;
        ingested.add("time,host,gpu,gpu.load\n+0s,a,1,1\n", fromMarch);
        const auto bytes = [&] { return readFile(ingested.path("out.rhodes").toStdString(), 1 << 24); };
        const std::string before = bytes();
        IngestOptions both = fromMarch;
        both.files = {ingested.write("good.csv", "time,host,server.power\n+1s,b,2\n").toStdString()};
        VERIFY_CONTAINS(ingested.errorFor("time,host,gpu.load\n+2s,a,3\n", both),
                        R"(table.csv:2: the server "a" has 2 GPUs)");
        QVERIFY(bytes() == before);
        QCOMPARE(ingested.files(), QStringList({"good.csv", "out.rhodes", "table.csv"}));
    }

    void matchesTheSiteAndPlacesTheRest()
    {
        const Ingested ingested;
        const IngestOptions options{.site = twoServers(), .start = fromMarch.start};
        const QByteArray table = "time,host,gpu,gpu.load\n+0s,NODE2,1,10\n+1s,server-1,0,20\n+2s,stray,0,30\n";
        VERIFY_CONTAINS(joined(ingested.add(table, options)),
                        R"(put 1 host that the site lacks in its unplaced hall: "stray")");
        QCOMPARE(ingested.add(table, options).samples, 0);
        QCOMPARE(ingested.samples("gpu.load"),
                 QStringList({"2024-03-01T00:00:00Z server-2/gpu-2 10", "2024-03-01T00:00:01Z server-1/gpu-1 20",
                              "2024-03-01T00:00:02Z stray/gpu-1 30"}));

        VERIFY_CONTAINS(ingested.errorFor("time,host,gpu,gpu.load\n+0s,node1,2,10\n", options), "none has the index 2");
        VERIFY_CONTAINS(ingested.errorFor("time,object,gpu.load\n+0s,server-1/gpo-1,10\n", options),
                        R"(did you mean "server-1/gpu-1")");
        VERIFY_CONTAINS(ingested.errorFor(table, {.site = loadSite("demo")}), "is of another site");
    }

    void rebindingKeepsEverySampleEventAndJob()
    {
        const Ingested first;
        first.add("time,host,gpu,gpu.load,quality\n+0s,node2,1,10,measured\n+1s,stray,0,20.5,simulated\n", fromMarch);
        first.add("time,host,event\n+2s,node1,fault_start\n+9s,node1,fault_end\n", fromMarch, "faults.csv");
        first.add("JobID|Start|End|NodeList\n7|1709251203|1709251204|node[1-2]\n", {}, "sacct.txt");
        saveNotes(first.path("out.rhodes").toStdString(),
                  std::array{Note{1, *fromMarch.start, {Kind::Server, 0}, "why"}});
        const Ingested rebound;
        for (const int newEvents : {4, 0})
            QCOMPARE(rebound.addFile(first.path("out.rhodes").toStdString(), {.site = twoServers()}).events, newEvents);
        QCOMPARE(rebound.samples("gpu.load"),
                 QStringList({"2024-03-01T00:00:00Z server-2/gpu-2 10", "2024-03-01T00:00:01Z stray/gpu-1 20.5"}));
        QCOMPARE(rebound.values("server.health"), std::vector<double>({0, 2, 0}));
        QCOMPARE(rebound.shown("server.health", "server-1", "+5s"), "down");
        const RecordingPtr recording = rebound.recording();
        QCOMPARE(recording->jobs(allTime).size(), 1);
        QVERIFY(recording->jobs(allTime)[0].servers[1] ==
                recording->site()->key(recording->site()->resolve("server-2")));
        QCOMPARE(recording->notes().size(), 1);
        QCOMPARE(std::ranges::count(recording->sources(), Origin::Simulated, &Source::origin), 1);
    }

    void clipOfAnOutageStillShowsItWhenMerged()
    {
        const Ingested first;
        first.add("time,host,server.health\n+0s,a,down\n+1h,a,ok\n", fromMarch);
        const auto clip = first.path("clip.rhodes").toStdString();
        clipRecording(*first.recording(), {parseTime("2024-03-01T00:10Z"), parseTime("2024-03-01T00:20Z")}, clip,
                      Replace::No);
        const Ingested merged;
        merged.addFile(clip, {});
        QCOMPARE(merged.shown("server.health", "a", "+5m"), "down");
    }

    void clockAndZoneAreCorrectedAfterwards()
    {
        const Ingested ingested;
        const QByteArray table = "time,host,event\n2024-03-01 10:00,a,fault_start\n2024-03-01 11:00,a,fault_end\n";
        ingested.add(table, {.zone = "UTC"});
        ingest(
            {.recording = ingested.path("out.rhodes").toStdString(), .clockOffsets = {{"table.csv", Duration(-2500)}}});
        QCOMPARE(ingested.samples("server.health"),
                 QStringList({"2024-03-01T09:59:57.500Z a 2", "2024-03-01T10:59:57.500Z a 0"}));
        QCOMPARE(ingested.add(table, {.zone = "UTC"}).events, 0);

        VERIFY_CONTAINS(ingested.errorFor(table, {.zone = "Europe/Paris"}), "was read in the zone UTC before");
        VERIFY_CONTAINS(ingested.errorFor(table, {.zone = "UTC", .clockOffsets = {{"tabel.csv", {}}}}),
                        R"(did you mean "table.csv")");
        ingested.add(table, {.zone = "Europe/Paris", .clockOffsets = {{"", Duration()}}, .reread = true});
        QCOMPARE(ingested.samples("server.health"),
                 QStringList({"2024-03-01T09:00:00Z a 2", "2024-03-01T10:00:00Z a 0"}));
        QCOMPARE(formatTime(ingested.recording()->span().to), "2024-03-01T10:00:00.001Z");
    }

    void simulatedSamplesStaySimulated()
    {
        const Ingested ingested;
        ingested.add("time,object,value,quality\n+0s,/,5,simulated\n",
                     {.start = fromMarch.start, .map = "site.it_power=value"});
        QCOMPARE(ingested.recording()->sources().at(0).origin, Origin::Simulated);
    }
};
RHODES_TEST(MergingTest)

} // namespace rhodes::test

#include "merging_test.moc"
