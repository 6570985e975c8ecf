#include "importers/ingest/sampling.h"

#include <algorithm>

namespace rhodes {
namespace {

std::vector<TimedValue> firstPointsInOrder(const LoggedSeries& series)
{
    std::vector<TimedValue> points = series.firstPoints;
    std::ranges::stable_sort(points, {}, &TimedValue::time);
    points.erase(std::ranges::unique(points, {}, &TimedValue::time).begin(), points.end());
    return points;
}

/// The usual step of a series with its jitter, but short of a step that skips a sample.
std::optional<Duration> usualStep(const LoggedSeries& series)
{
    const std::vector<TimedValue> points = firstPointsInOrder(series);
    std::vector<Duration> steps;
    for (std::size_t index = 1; index < points.size(); ++index)
        steps.push_back(points[index].time - points[index - 1].time);
    if (steps.size() < 2)
        return std::nullopt;
    std::ranges::sort(steps);
    return *std::prev(std::ranges::upper_bound(steps, steps[(steps.size() - 1) / 2] * 3 / 2));
}

/// Polling shows as a step like the one before, or as a value that did not change.
struct Rhythm {
    int turns = 0;
    int evenSteps = 0;
    int repeats = 0;

    static Rhythm of(const LoggedSeries& series)
    {
        const std::vector<TimedValue> points = firstPointsInOrder(series);
        Rhythm rhythm;
        for (std::size_t index = 2; index < points.size(); ++index) {
            const Duration step = points[index].time - points[index - 1].time;
            const Duration before = points[index - 1].time - points[index - 2].time;
            ++rhythm.turns;
            rhythm.evenSteps += abs(step - before) * 4 <= step ? 1 : 0;
            rhythm.repeats += points[index].value == points[index - 1].value ? 1 : 0;
        }
        return rhythm;
    }
    bool isPolled() const { return turns > 0 && (evenSteps * 3 >= turns || repeats * 5 > turns); }
};

} // namespace

Duration holdingTime(std::span<const LoggedSeries* const> series, const MetricRegistry& metrics)
{
    constexpr std::size_t seriesSampled = 64;
    std::vector<const LoggedSeries*> telling;
    std::ranges::copy_if(series, std::back_inserter(telling), [&](const LoggedSeries* one) {
        return one->firstPoints.size() > 2 && metrics[one->metric].type != MetricType::State;
    });
    std::optional<Duration> shortest;
    for (std::size_t index = 0; index < telling.size(); index += telling.size() / seriesSampled + 1)
        if (const auto step = usualStep(*telling[index]))
            shortest = std::min(*step, shortest.value_or(*step));
    return std::min<Duration>(shortest.value_or(Duration()), std::chrono::hours(25));
}

std::vector<bool> findChangeOfValue(std::span<const LoggedSeries> series, const MetricRegistry& metrics,
                                    std::optional<bool> told)
{
    // A point that changed once or twice has no rhythm of its own, and goes with the others.
    int unevenTurns = 0;
    std::vector<bool> holds(series.size());
    for (std::size_t index = 0; index < series.size(); ++index) {
        const Metric& metric = metrics[series[index].metric];
        if (metric.type == MetricType::State || series[index].origin == Origin::Simulated)
            continue;
        if (told) {
            holds[index] = *told;
        } else if (metric.kind != Kind::Gpu && metric.kind != Kind::Server) {
            const Rhythm rhythm = Rhythm::of(series[index]);
            holds[index] = !rhythm.isPolled();
            unevenTurns += rhythm.isPolled() ? 0 : rhythm.turns;
        }
    }
    return told || unevenTurns >= 2 ? holds : std::vector<bool>(series.size());
}

} // namespace rhodes
