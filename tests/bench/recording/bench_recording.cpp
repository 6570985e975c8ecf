// Prints rows of a Markdown table, for tests/bench/recording.sh.
//   bench_recording read FILE            opening, seeking and charting gpu.power
//   bench_recording feed FILE HOSTS ROUNDS   a live recording of four GPU metrics, each host on its own clock

#include "twin/recording/recording_writer.h"
#include "twin/site/provisional.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include <sys/resource.h>

namespace rhodes {
namespace {

double millisecondsOf(const auto& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void printTimes(std::string_view what, std::vector<double> milliseconds)
{
    std::ranges::sort(milliseconds);
    fmt::print("| {} | {:.1f} ms median, {:.1f} ms at the 99th percentile |\n", what,
               milliseconds[milliseconds.size() / 2], milliseconds[milliseconds.size() * 99 / 100]);
}

void printMemory()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("| Peak memory | {} MB |\n", usage.ru_maxrss / 1000);
}

void measureReading(const char* file)
{
    RecordingPtr recording;
    fmt::print("| Open | {:.0f} ms |\n", millisecondsOf([&] { recording = Recording::open(file); }));
    const std::array metrics{builtinMetric("gpu.power")};
    const TimeRange span = recording->span();
    std::mt19937_64 random(1);
    std::vector<double> times(300);
    for (double& taken : times) {
        const Time time = span.from + Duration(random() % span.length().count());
        taken = millisecondsOf([&] { recording->frameAt(time, metrics); });
    }
    printTimes("Seek to a random time, every GPU", times);
    times.resize(20);
    for (const Kind kind : {Kind::Gpu, Kind::Rack, Kind::Hall}) {
        const auto objects = recording->site()->objects(kind);
        for (double& taken : times) {
            const ObjectKey object = recording->site()->key(objects[random() % objects.size()]);
            taken = millisecondsOf([&] { recording->trend(metrics[0], object, span, 1000); });
        }
        printTimes(fmt::format("Chart of the whole time, one {}", kindNoun(kind)), times);
    }
    printMemory();
}

void measureFeeding(const char* file, std::uint32_t hostCount, int rounds, std::size_t metricCount)
{
    std::vector<Host> hosts;
    for (std::uint32_t host = 0; host < hostCount; ++host)
        hosts.push_back({fmt::format("node-{}", host), 8});
    RecordingWriter writer = RecordingWriter::live(file, withHosts(emptyProvisionalSite(), hosts));
    const SourceId source = writer.addSource({"feed"});
    std::mt19937 random(1);
    std::vector<double> noise(1 << 16);
    std::ranges::generate(noise, [&] { return std::normal_distribution()(random); });
    const auto nextNoise = [&] { return noise[random() % noise.size()]; };
    const std::array metrics{builtinMetric("gpu.power"), builtinMetric("gpu.load"), builtinMetric("gpu.temperature"),
                             builtinMetric("gpu.throttle")};

    const std::clock_t start = std::clock();
    const Time first = parseTime("2024-03-01");
    std::vector<KeyedSample> batch;
    double longestPauseMs = 0;
    for (int round = 0; round < rounds; ++round) {
        for (std::uint32_t gpu = 0; gpu < hostCount * 8; ++gpu) {
            const bool isBusy = (round + gpu / 16384 * 7) % 30 != 0;
            const double bias = noise[gpu % noise.size()];
            const double powerW = isBusy ? 640 + 12 * bias + 15 * nextNoise() : 120 + 3 * nextNoise();
            const std::array values{
                std::round(powerW * 1e3) / 1e3, isBusy ? std::min(100.0, std::round(100 + nextNoise())) : 0,
                std::round(32 + powerW * 0.045 + 2 * bias + 0.4 * nextNoise()), powerW > 675 ? 4.0 : 0.0};
            const Time time = first + Duration(round * 10'000LL + gpu / 8 * 9'973LL / hostCount);
            for (std::size_t metric = 0; metric < metricCount; ++metric)
                batch.push_back({metrics.at(metric), {Kind::Gpu, gpu}, time, values[metric]});
            if (batch.size() < 2048)
                continue;
            longestPauseMs = std::max(longestPauseMs, millisecondsOf([&] {
                                          writer.addSamples(source, batch);
                                          writer.addHeard(source, {first, time});
                                          writer.sync();
                                      }));
            batch.clear();
        }
    }
    writer.commit();
    const double samples = 8.0 * double(metricCount) * hostCount * rounds;
    fmt::print("| CPU a sample, with making it up | {:.0f} ns |\n",
               double(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / samples);
    fmt::print("| Longest pause | {:.0f} ms |\n", longestPauseMs);
    fmt::print("| Bytes a sample, pyramids included | {:.3f} |\n", double(std::filesystem::file_size(file)) / samples);
    printMemory();
}

} // namespace
} // namespace rhodes

int main(int argc, char** argv)
try {
    if (argc == 3)
        rhodes::measureReading(argv[2]);
    else if (argc == 6)
        rhodes::measureFeeding(argv[2], std::stoi(argv[3]), std::stoi(argv[4]), std::stoul(argv[5]));
    else
        throw rhodes::Error("usage: bench_recording read FILE | feed FILE HOSTS ROUNDS METRICS");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
