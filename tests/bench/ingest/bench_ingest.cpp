// The parts of tests/bench/ingest.sh that a script cannot do.
//   bench_ingest load URL HOSTS ROUNDS START_MS   sends the load, and prints how many samples were taken
//   bench_ingest seek REC TIME_MS                 prints the seconds to read one metric of every GPU, three times
//   bench_ingest pyramid REC                      prints the bytes of its pyramids
//   bench_ingest delay PORT REC                   prints the median and longest seconds from sending to a frame

#include "importers/feeds/feed_set.h"
#include "importers/feeds/http/http_client.h"
#include "importers/feeds/prometheus/remote_write.h"
#include "twin/site/site_file.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <random>
#include <thread>

namespace rhodes {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr int hostsPerRequest = 64;
constexpr int colossusHosts = 12'544;

double secondsSince(Steady::time_point start)
{
    return std::chrono::duration<double>(Steady::now() - start).count();
}

/// Remote write of four dcgm-exporter metrics for servers of 8 GPUs, every 10 s, each host at its own offset.
class DcgmLoad {
public:
    DcgmLoad(const std::string& url, int hostCount, Time start)
        : m_client(url, {}), m_hostCount(hostCount), m_start(start)
    {
        for (int gpu = 0; gpu < hostCount * 8; ++gpu)
            m_bias.push_back(noise());
    }

    Time timeOf(int round, int host) const { return m_start + round * 10s + Duration(host * 9'973LL / m_hostCount); }

    /// Sends the hosts from `first` on, again while the server asks for that, and gives the number of samples.
    int send(int round, int first)
    {
        const int end = std::min(m_hostCount, first + hostsPerRequest);
        for (int gpu = first * 8; gpu < end * 8; ++gpu)
            addGpu(round, gpu);
        const HttpRequest request{
            "POST",
            "/api/v1/write",
            {{"Connection", "close"}, {"Content-Encoding", "snappy"}, {"X-Prometheus-Remote-Write-Version", "0.1.0"}},
            "application/x-protobuf",
            m_writer.take()};
        for (HttpReply reply; !(reply = m_client.send(request)).isSuccess(); std::this_thread::sleep_for(100ms)) {
            if (reply.status != 503 && reply.status != 429)
                throw Error("the server answered " + reply.problem());
        }
        return (end - first) * 32;
    }

private:
    double noise() { return m_normal(m_random); }

    void addGpu(int round, int gpu)
    {
        const bool isBusy = (round + gpu / 16'384 * 7) % 30 != 0; // Each job checkpoints now and then.
        const double watts = isBusy ? 640 + 12 * m_bias[gpu] + 15 * noise() : 120 + 3 * noise();
        const std::array<std::pair<std::string_view, double>, 4> values{
            {{"DCGM_FI_DEV_GPU_UTIL", isBusy ? std::min(100.0, std::round(100 + noise())) : 0},
             {"DCGM_FI_DEV_POWER_USAGE", std::round(watts * 1e3) / 1e3},
             {"DCGM_FI_DEV_GPU_TEMP", std::round(32 + watts * 0.045 + 2 * m_bias[gpu] + 0.4 * noise())},
             {"DCGM_FI_DEV_SM_CLOCK", watts > 675 ? 1905 : 1980}}};
        const std::string host = fmt::format("node-{:05}", gpu / 8);
        const std::string uuid = fmt::format("GPU-{:08x}-5c1e-4d7a-9b02-{:012x}", unsigned(gpu) * 2'654'435'761U, gpu);
        const std::string index = std::to_string(gpu % 8);
        const std::string device = "nvidia" + index;
        const std::string instance = host + ":9400";
        for (const auto& [name, value] : values) {
            const std::array<Label, 8> labels{{{"Hostname", host},
                                               {"UUID", uuid},
                                               {nameLabel, name},
                                               {"device", device},
                                               {"gpu", index},
                                               {"instance", instance},
                                               {"job", "dcgm"},
                                               {"modelName", "NVIDIA H100 80GB HBM3"}}};
            m_writer.add(labels, timeOf(round, gpu / 8), value);
        }
    }

    HttpClient m_client;
    int m_hostCount;
    Time m_start;
    std::mt19937 m_random{1};
    std::normal_distribution<double> m_normal;
    std::vector<double> m_bias;
    WriteRequestWriter m_writer;
};

void sendLoad(const std::string& url, int hostCount, int roundCount, Time start)
{
    DcgmLoad load(url, hostCount, start);
    std::int64_t count = 0;
    for (int round = 0; round < roundCount; ++round) {
        for (int first = 0; first < hostCount; first += hostsPerRequest)
            count += load.send(round, first);
    }
    fmt::print("{}\n", count);
}

/// Opens the file anew, so that no tile is cached, as none is in the peers.
double timeSeek(const std::string& file, Time time)
{
    const RecordingPtr recording = Recording::open(file);
    const MetricId power = builtinMetric("gpu.power");
    const auto start = Steady::now();
    const FramePtr frame = recording->frameAt(time, std::array{power});
    const double seconds = secondsSince(start);
    const std::uint32_t gpuCount = frame->site().count(Kind::Gpu);
    if (frame->column(power).summarise({0, gpuCount}, time).fresh != gpuCount)
        throw Error("some GPUs have no value then");
    return seconds;
}

void printPyramidBytes(const std::string& file)
{
    sqlite3* database = nullptr;
    sqlite3_open_v2(file.c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
    const auto print = [](void*, int, char** values, char**) { return std::puts(values[0]) < 0 ? 1 : 0; };
    sqlite3_exec(database, "SELECT sum(pgsize) FROM dbstat WHERE name LIKE 'summaries%'", print, nullptr, nullptr);
    sqlite3_close(database);
}

/// Sends Colossus in real time to a set that records, as a wall's does, and watches its frames.
void timeDelay(const std::string& address, const std::string& file)
{
    struct Sent {
        Steady::time_point at;
        int host = 0;
        Time time;
    };
    std::mutex mutex;
    std::deque<Sent> waiting;
    std::vector<double> delays;
    const auto watch = [&](const LiveUpdate& update) {
        const std::scoped_lock lock(mutex);
        const Column& power = update.frame->column(builtinMetric("gpu.power"));
        for (; !waiting.empty() && power.at(waiting.front().host * 8).stamp.sampled >= waiting.front().time;
             waiting.pop_front())
            delays.push_back(secondsSince(waiting.front().at));
    };
    FeedSet feeds(
        {loadSite("colossus"), {.feeds = {{.type = "listen", .addresses = {address}}}}, LiveStorage{file}, watch});
    feeds.start();
    DcgmLoad load("http://" + address, colossusHosts, feeds.now());
    for (int round = 0; round < 3; ++round) {
        for (int first = 0; first < colossusHosts; first += hostsPerRequest) {
            std::this_thread::sleep_until(load.timeOf(round, first));
            std::unique_lock lock(mutex);
            waiting.push_back({Steady::now(), first, load.timeOf(round, first)});
            lock.unlock();
            load.send(round, first);
        }
    }
    feeds.stop();
    if (!waiting.empty())
        throw Error("some samples never reached a frame");
    std::ranges::sort(delays);
    fmt::print("{:.2f} {:.2f}\n", delays[delays.size() / 2], delays.back());
}

} // namespace
} // namespace rhodes

int main(int argc, char** argv)
try {
    using namespace rhodes;
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "load")
        sendLoad(words.at(1), std::stoi(words.at(2)), std::stoi(words.at(3)), Time(Duration(std::stoll(words.at(4)))));
    else if (words.at(0) == "seek")
        for (int turn = 0; turn < 3; ++turn)
            fmt::print("{:.4f}\n", timeSeek(words.at(1), Time(Duration(std::stoll(words.at(2))))));
    else if (words.at(0) == "pyramid")
        printPyramidBytes(words.at(1));
    else
        timeDelay("127.0.0.1:" + words.at(1), words.at(2));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench_ingest: %s\n", error.what());
    return 2;
}
