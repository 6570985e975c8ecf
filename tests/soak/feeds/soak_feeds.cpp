//   soak_feeds kill REC COUNT   kills `rhodes record` under load, and looks for every acknowledged sample
//   soak_feeds week REC         runs a week of scrapes through a rolling buffer, and prints its memory each day
//   soak_feeds fuzz COUNT       gives each parser that many damaged inputs; build with sanitizers to see more

#include "importers/feeds/feed_set.h"
#include "importers/feeds/plant/dsx_points.h"
#include "importers/feeds/plant/sunspec.h"
#include "importers/feeds/plant/topic_map.h"
#include "importers/feeds/prometheus/exposition.h"
#include "importers/feeds/prometheus/remote_write.h"
#include "importers/feeds/prometheus/store_client.h"
#include "importers/feeds/running/feed_runner.h"
#include "tests/support/program.h"
#include "tests/support/server.h"
#include "twin/core/text.h"
#include "twin/site/site_file.h"

#include <QCoreApplication>
#include <fmt/format.h>
#include <malloc.h>
#include <snappy.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <future>
#include <random>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

const Time soakStart = parseTime("2026-01-05T00:00:00Z");

constexpr int gpusPerRequest = 2048;

/// Each request brings a host that is new, so that kills also fall among revisions.
std::string hostInRequest(int request, int position)
{
    return fmt::format("host-{}", position < 8 ? request + gpusPerRequest : position / 8);
}

double wattsInRequest(int request, int position)
{
    return (request % 1000 * gpusPerRequest + position) / 1000.0;
}

/// Until the server is gone. `next` is then the first request that was not acknowledged.
void sendUntilKilled(const std::string& url, int& next)
{
    HttpClient client(url, {});
    for (WriteRequestWriter writer;; ++next) {
        for (int position = 0; position < gpusPerRequest; ++position) {
            const std::string host = hostInRequest(next, position);
            const std::string gpu = std::to_string(position % 8);
            writer.add(std::array<Label, 3>{{{"Hostname", host}, {nameLabel, "DCGM_FI_DEV_POWER_USAGE"}, {"gpu", gpu}}},
                       soakStart + next * 1s, wattsInRequest(next, position));
        }
        try {
            if (!client.send({.method = "POST", .path = "/api/v1/write", .body = writer.take()}).isSuccess())
                return;
        } catch (const Error&) {
            return;
        }
    }
}

void requireRequests(const std::string& file, int first, int end)
{
    const RecordingPtr recording = Recording::open(file);
    const SitePtr site = recording->site();
    int request = first;
    const auto check = [&](std::span<const StoredSample> samples) {
        for (const StoredSample& sample : samples) {
            const int position = int(std::lround(sample.value * 1000)) % gpusPerRequest;
            const Address address = addressOf(*site, site->find(sample.object).value());
            if (samples.size() != gpusPerRequest || sample.time != soakStart + request * 1s ||
                sample.value != wattsInRequest(request, position) ||
                address.names.front() != hostInRequest(request, position) || address.index != position % 8)
                throw Error(fmt::format("request {} does not read back as it was sent", request));
        }
        ++request;
    };
    recording->forEachTime(builtinMetric("gpu.power"), {}, {soakStart + first * 1s, soakStart + end * 1s}, check);
    if (request != end)
        throw Error(fmt::format("request {} was acknowledged and lost", request));
}

void killRepeatedly(const std::string& file, int killCount)
{
    const auto server = test::Server::of(test::programPath(), {"record", "--listen", "{address}", "-o", file.c_str()});
    std::mt19937 random(1);
    int next = 0;
    for (int kill = 0; kill < killCount; ++kill, server->start()) {
        const int first = next;
        std::jthread sender([&] { sendUntilKilled(server->url(), next); });
        std::this_thread::sleep_for(Duration(random() % (kill % 10 == 0 ? 2500 : 200)));
        server->kill();
        sender.join();
        if (next > first)
            requireRequests(file, first, next);
    }
    if (server->stop() != 0)
        throw Error(server->log().toStdString());
    requireRequests(file, 0, next);
    fmt::print("{} kills lost none of {} acknowledged samples\n", killCount, std::int64_t(next) * gpusPerRequest);
}

/// Runs a function as a feed.
class ScriptedFeed : public DataFeed {
public:
    explicit ScriptedFeed(std::function<void(Intake&)> script = {}) : m_script(std::move(script)) {}
    void run(Intake& intake, const std::stop_token& /*stop*/) override { m_script(intake); }
    Duration longestSilence() const override { return 1min; }

private:
    std::function<void(Intake&)> m_script;
};

double residentMegabytes()
{
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * double(getpagesize()) / 1e6;
}

/// The demo site's GPUs every 30 s. Their pods change every hour, and one has an Xid every ten minutes.
void runWeek(const std::string& file)
{
    std::atomic<Time> clock = soakStart;
    FeedSet feeds(
        {.site = loadSite("demo"), .storage = LiveStorage{file, 8'000'000}, .updateEvery = 20ms, .clock = [&] {
             return clock.load();
         }});
    std::promise<void> done;
    const auto script = [&](Intake& intake) {
        const Bindings bindings;
        SeriesBinder binder(bindings, "");
        std::mt19937 random(1);
        for (Duration age = 30s; age <= 7 * 24h; age += 30s) {
            std::string text;
            for (int gpu = 0; gpu < 1024; ++gpu) {
                text += fmt::format(
                    "DCGM_FI_DEV_GPU_UTIL{0} {1}\nDCGM_FI_DEV_XID_ERRORS{0} {2}\n",
                    fmt::format(R"({{Hostname="node-{:05}",gpu="{}",pod="{}"}})", gpu / 8, gpu % 8, age / 1h),
                    random() % 100, gpu == age / 10min % 1024 ? 79 : 0);
            }
            readExposition({.text = text, .time = clock = soakStart + age}, binder, intake);
            if (age % 24h == 0s)
                fmt::print("day {}: {:.0f} MB resident, {:.1f} MB allocated, {:.1f} MB on disk\n", age / 24h,
                           residentMegabytes(), double(mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6,
                           double(std::filesystem::file_size(file)) / 1e6);
        }
        done.set_value();
        throw GiveUp("the week is over");
    };
    feeds.add({.name = "week"}, std::make_unique<ScriptedFeed>(script));
    feeds.start();
    done.get_future().wait();
    feeds.stop();
}

/// Damages a good input in a few places. A parser may take the result or throw Error, and nothing else.
void fuzzParser(std::string_view name, int inputCount, const std::string& good,
                const std::function<void(std::string&)>& parse)
{
    static const std::vector<std::string> pieces{"\"",
                                                 "\\",
                                                 "{",
                                                 "}",
                                                 "[",
                                                 "]",
                                                 ",",
                                                 "/",
                                                 "\n",
                                                 "#",
                                                 "NaN",
                                                 "1e999",
                                                 "-9e18",
                                                 "null",
                                                 "9223372036854775807",
                                                 "\xff\xff\xff\xff\xff\xff\xff\xff\x7f"};
    std::mt19937 random(1);
    int takenCount = 0;
    for (int input = 0; input < inputCount; ++input) {
        std::string text = good;
        for (int edit = input % 5; edit > 0 && !text.empty(); --edit) {
            const std::size_t at = random() % text.size();
            if (const auto choice = random() % 4; choice == 0)
                text[at] = char(random());
            else if (choice == 1)
                text.erase(at, random() % 12);
            else
                text.insert(at, choice == 2 ? pieces[random() % pieces.size()]
                                            : good.substr(random() % good.size(), random() % 40));
        }
        try {
            parse(text);
            ++takenCount;
        } catch (const Error&) {
            if (text == good)
                throw;
        }
    }
    fmt::print("{}: took {} of {} inputs, and refused the rest\n", name, takenCount, inputCount);
}

void fuzzPrometheus(int inputCount, const Bindings& bindings, Intake& intake)
{
    SeriesBinder binder(bindings, "");
    fuzzParser(
        "exposition", inputCount,
        "DCGM_FI_DEV_XID_ERRORS{Hostname=\"node-00001\",gpu=\"1\",m=\"a\\\"\\n\",} 79 1767571200.5 # {a=\"b\"} 1\n"
        "{\"DCGM_FI_DEV_FB_USED\",hostname=\"h\",gpu=\"0\",GPU_I_ID=\"2\"} "
        "1e3\nifHCInOctets{ifAlias=\"node-00001/rail-1\"} 5 17\n# EOF\n",
        [&](std::string& text) {
            readExposition({text, text.ends_with("F\n") ? Dialect::OpenMetrics : Dialect::PrometheusText, soakStart},
                           binder, intake);
        });

    WriteRequestWriter writer;
    for (const char* name :
         {"DCGM_FI_DEV_POWER_USAGE", "gpu_edge_temperature", "node_infiniband_port_errors_received_total"})
        writer.add(std::array<Label, 5>{{{nameLabel, name},
                                         {"device", "mlx5_0"},
                                         {"gpu", "1"},
                                         {"gpu_id", "2"},
                                         {"instance", "node-00002:9400"}}},
                   soakStart, 50);
    const std::string block = writer.take();
    std::string message;
    snappy::Uncompress(block.data(), block.size(), &message);
    WriteRequestReader reader;
    const auto write = [&](std::string& body) {
        binder.begin(intake);
        reader.read(body, binder);
        binder.deliver();
    };
    fuzzParser("snappy block", inputCount, block, write);
    fuzzParser("remote write", inputCount, message, [&](std::string& text) {
        std::string body;
        snappy::Compress(text.data(), text.size(), &body);
        write(body);
    });
    fuzzParser(
        "query reply", inputCount,
        R"({"data":{"result":[{"metric":{"__name__":"rhodes_gpu_health","object":"h","index":"1","rhodes_holds_for":"250"},)"
        R"("values":[[1767571200.5,"2"],[1767571201,"NaN"]]}]},"warnings":["w"]})",
        [&](std::string& text) {
            binder.begin(intake);
            readQueryReply(text, allTime, binder);
            binder.deliver();
        });
    fuzzParser("selector", inputCount / 10, R"({a="b\"", c=~'d.*', e!=f})",
               [](std::string& text) { Selector(text).queryFor("n"); });
    fuzzParser("name template", inputCount, "{instance:short}/x{a}", [](std::string& text) {
        AddressRule(text, text).fill(std::array<Label, 2>{{{"instance", text}, {"a", "[1"}}});
    });
}

void fuzzPlant(int inputCount, const Bindings& bindings, Intake& intake)
{
    DsxPoints points(bindings);
    TopicMap topics({.entry = Yaml::parse("topics: [{topic: 'BMS/{a}/#', object: '{a}', metric: cdu.leak}]", "")},
                    bindings, 1min);
    fuzzParser(
        "MQTT messages", inputCount / 4,
        R"(BMS/v1/PUB/Metadata/CDU/LeakDetect/a|{"objectId":"c","engUnit":"C","stateText":[{"value":1,"text":"Leak"}]}|)"
        R"(BMS/v1/PUB/Value/CDU/LeakDetect/a|{"value":1,"timestamp":1767571200000,"quality":1})",
        [&](std::string& text) {
            std::vector<KeyedSample> samples;
            const auto parts = split(text, '|');
            for (std::size_t part = 1; part < parts.size(); part += 2) {
                points.take({parts[part - 1], parts[part]}, intake, samples);
                if (part == 3 && parts[2].starts_with("BMS/v1/PUB/Value/CDU/LeakDetect/a"))
                    topics.take({"BMS/c/x", parts[part]}, intake, samples);
            }
            intake.pour(samples);
        });

    const Registers map{0x5375, 0x6e53, 1, 0, 713, 7, 9, 9, 815, 0, 0, 0, 0xffff, 701, 3, 0, 0, 6, 802, 0, 0xffff};
    fuzzParser("SunSpec", inputCount, {reinterpret_cast<const char*>(map.data()), map.size() * 2},
               [](std::string& bytes) {
                   const SunSpecDevice device([&](int address, int count) -> std::optional<Registers> {
                       if (std::size_t(address + count) * 2 > bytes.size())
                           return std::nullopt;
                       Registers registers(count);
                       std::memcpy(registers.data(), &bytes[std::size_t(address) * 2], registers.size() * 2);
                       return registers;
                   });
                   device.serialNumber();
                   device.readBattery(false);
               });
}

void fuzzAll(int inputCount)
{
    const Bindings bindings;
    Hub hub({loadSite("demo")}, bindings.metrics(),
            HealthRules::read(Yaml::load(builtinFile("health.yaml")), *bindings.metrics()), {});
    FeedRunner intake({.name = "fuzz"}, std::make_unique<ScriptedFeed>(), hub);
    fuzzPrometheus(inputCount, bindings, intake);
    fuzzPlant(inputCount, bindings, intake);
    fmt::print("the names that they gave were laid out as {} objects\n", hub.update(true)->frame->site().objectCount());
}

} // namespace
} // namespace rhodes

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "kill")
        rhodes::killRepeatedly(std::filesystem::absolute(words.at(1)), std::stoi(words.at(2)));
    else if (words.at(0) == "week")
        rhodes::runWeek(words.at(1));
    else
        rhodes::fuzzAll(std::stoi(words.at(1)));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "soak_feeds: %s\n", error.what());
    return 2;
}
