// soak_recording FILE KILLS: kills a writer at random moments, and checks that the file then holds every
// round that the writer had reported as stored, and only whole rounds. Live writers and merges take turns.

#include "twin/recording/recording_writer.h"
#include "twin/site/provisional.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <random>
#include <thread>

#include <sys/mman.h>
#include <sys/wait.h>

namespace rhodes {
namespace {

constexpr std::uint32_t gpuCount = 512;

Time timeOfRound(std::int64_t round)
{
    return Time(std::chrono::seconds(1'700'000'000 + round));
}

double wattsIn(std::int64_t round, std::uint32_t gpu)
{
    return double((round * 7919 + gpu * 104'729) % 700'000) / 1000;
}

[[noreturn]] void writeRounds(const char* file, bool isLive, std::atomic<std::int64_t>& stored)
{
    for (std::int64_t round = stored;;) {
        RecordingWriter writer = isLive ? RecordingWriter::live(file, nullptr) : RecordingWriter::merge(file);
        const SourceId source = writer.addSource({"rounds"});
        const MetricId power = builtinMetric("gpu.power");
        for (const std::int64_t end = round + 300; round < end; ++round) {
            std::vector<KeyedSample> samples;
            for (std::uint32_t gpu = 0; gpu < gpuCount; ++gpu)
                samples.push_back({power, {Kind::Gpu, gpu}, timeOfRound(round), wattsIn(round, gpu)});
            writer.addSamples(source, samples);
            if (isLive) {
                writer.sync();
                stored = round + 1;
            }
        }
        writer.commit();
        stored = round;
    }
}

void check(const char* file, std::int64_t from, std::int64_t stored)
{
    std::int64_t round = from;
    Recording::open(file)->forEachTime(
        builtinMetric("gpu.power"), {}, {timeOfRound(from), Time::max()}, [&](auto samples) {
            const auto isRight = [&](const StoredSample& sample) {
                return sample.time == timeOfRound(round) && sample.value == wattsIn(round, sample.object.serial);
            };
            if (samples.size() != gpuCount || !std::ranges::all_of(samples, isRight))
                throw Error(fmt::format("round {} is wrong", round));
            ++round;
        });
    if (round < stored)
        throw Error(fmt::format("{} rounds were stored, and {} are left", stored, round));
}

void killWriters(const char* file, int kills)
{
    {
        RecordingWriter first = RecordingWriter::create(file, Replace::No);
        first.setSite(withHosts(emptyProvisionalSite(), std::array{Host{"host", gpuCount}}));
        first.commit();
    }
    void* shared = mmap(nullptr, sizeof(std::int64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    auto& stored = *new (shared) std::atomic<std::int64_t>(0);
    std::mt19937 random(1);
    for (int turn = 0; turn < kills; ++turn) {
        const std::int64_t from = stored;
        const pid_t writer = fork();
        if (writer < 0)
            throw Error("cannot start a writer");
        if (writer == 0)
            writeRounds(file, turn % 3 != 0, stored);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 150'000));
        kill(writer, SIGKILL);
        if (int status = 0;
            waitpid(writer, &status, 0) != writer || !WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL)
            throw Error("a writer failed");
        // Otherwise the next writer is the first to meet what this one left.
        if (turn % 2 == 0)
            check(file, from, stored);
    }
    check(file, 0, stored);
    fmt::print("{} kills lost none of {} samples\n", kills, stored * gpuCount);
}

} // namespace
} // namespace rhodes

int main(int argc, char** argv)
try {
    if (argc != 3)
        throw rhodes::Error("usage: soak_recording FILE KILLS");
    rhodes::killWriters(argv[1], std::stoi(argv[2]));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
