#include "twin/alarms/scan.h"

#include <fmt/format.h>

#include <deque>
#include <map>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

/// These tests read whole columns, and what they look for takes minutes.
class Pace {
public:
    bool isDue(Time now)
    {
        const bool due = now >= m_next;
        if (due)
            m_next = now + 10s;
        return due;
    }

private:
    Time m_next = Time::min();
};

/// A value that has grown to several times the lowest that it has had above the floor.
class Rising : public Detector {
public:
    explicit Rising(const Rule& rule) : m_rule(rule) {}

    std::optional<std::vector<Hit>> detect(const Frame& frame) override
    {
        if (!m_pace.isDue(frame.time()))
            return {};
        std::vector<Hit> hits;
        std::map<std::uint32_t, double> lowest;
        forEachWithin(frame, m_rule.metric, {m_rule.limit.number, unbounded}, [&](std::uint32_t index, double value) {
            const auto known = m_lowest.find(index);
            const double before = known != m_lowest.end() ? known->second : m_last.at(index).value;
            const double low = std::fmin(value, std::isnan(before) ? value : std::max(before, m_rule.limit.number));
            lowest.emplace_hint(lowest.end(), index, low);
            hits.push_back({index, value >= low * m_rule.factor, float(value)});
        });
        m_lowest = std::move(lowest);
        m_last = frame.column(m_rule.metric);
        return hits;
    }

private:
    const Rule& m_rule;
    Pace m_pace;
    Column m_last;
    std::map<std::uint32_t, double> m_lowest;
};

/// Peers share a parent, and so their coolant, and are within a tenth in the other metric.
class AbovePeers : public Detector {
public:
    explicit AbovePeers(const Rule& rule) : m_rule(rule) {}

    std::optional<std::vector<Hit>> detect(const Frame& frame) override
    {
        if (!m_pace.isDue(frame.time()))
            return {};
        const Site& site = frame.site();
        const Column& column = frame.column(m_rule.metric);
        const auto objects = site.objects(m_rule.kind);
        const double least = m_rule.limit.number - m_rule.deadband;
        std::vector<Hit> hits;
        // Most families are too alike to hold a hit, which one pass over the values shows.
        Range family;
        Interval spread{unbounded, -unbounded};
        const auto closeFamily = [&] {
            if (spread.high - spread.low > least)
                compare(frame, family, hits);
        };
        const Summary all = column.summarise({0, std::uint32_t(objects.size())}, Time::min());
        if (all.max - all.min <= least)
            return hits;
        forEachWithin(frame, m_rule.metric, {-unbounded, unbounded}, [&](std::uint32_t index, double value) {
            if (family.empty() || site.parent(objects[index]) != site.parent(objects[family.first])) {
                closeFamily();
                family.first = index;
                spread = {value, value};
            }
            family.count = index + 1 - family.first;
            spread = {std::min(spread.low, value), std::max(spread.high, value)};
        });
        closeFamily();
        return hits;
    }

    std::string describe(float excess, const Metric& metric) const override
    {
        return fmt::format("+{:.0f} {}", excess, metric.unit == "°C" ? "K" : metric.unit);
    }

private:
    void compare(const Frame& frame, Range family, std::vector<Hit>& hits) const
    {
        constexpr std::size_t fewestPeers = 3;
        constexpr std::uint32_t neighbours = 16;
        const auto fresh = [&](MetricId metric, std::uint32_t index) {
            const Sample sample = frame.column(metric).at(index);
            return sample.isFresh(frame.time()) ? sample.value : missingValue;
        };
        std::vector<double> peers;
        for (std::uint32_t index = family.first; index < family.end(); ++index) {
            const double own = fresh(m_rule.equalMetric, index);
            peers.clear();
            for (std::uint32_t peer = index - std::min(index - family.first, neighbours);
                 peer < std::min(family.end(), index + neighbours); ++peer) {
                const double value = fresh(m_rule.metric, peer);
                if (peer != index && !std::isnan(value) && std::abs(fresh(m_rule.equalMetric, peer) - own) <= own / 10)
                    peers.push_back(value);
            }
            if (peers.size() < fewestPeers)
                continue;
            const auto median = peers.begin() + std::ssize(peers) / 2;
            std::ranges::nth_element(peers, median);
            const double excess = fresh(m_rule.metric, index) - *median;
            if (excess > m_rule.limit.number - m_rule.deadband)
                hits.push_back({index, excess > m_rule.limit.number, float(excess)});
        }
    }

    const Rule& m_rule;
    Pace m_pace;
};

/// A value that, at its present rate, reaches its limit soon. The rate must be steady over two
/// half minutes, because a GPU that has just been loaded warms fast and then levels off.
class Heading : public Detector {
public:
    Heading(const Rule& rule, const Site& site) : m_rule(rule), m_limits(rule, site) {}

    std::optional<std::vector<Hit>> detect(const Frame& frame) override
    {
        constexpr Duration stretch = 30s;
        if (!m_past.empty() && frame.time() < m_past.back().first + stretch)
            return {};
        m_past.emplace_back(frame.time(), frame.column(m_rule.metric));
        if (m_past.size() < 3)
            return {};
        const double sign = m_rule.falls ? -1 : 1;
        const double horizonSeconds = toSeconds(m_rule.within);
        std::vector<Hit> hits;
        forEachWithin(frame, m_rule.metric, {-unbounded, unbounded}, [&](std::uint32_t index, double value) {
            const double room = sign * (m_limits.at(frame.site(), index) - value);
            const double change = sign * (value - m_past[1].second.at(index).value);
            // An alarm stays until the limit is twice as far off as it had to be.
            const bool isNear = room > 0 && change * 2 * horizonSeconds > room * toSeconds(stretch);
            if (!isNear)
                return;
            const double recent = sign * ratePerSecond(1, index);
            const double earlier = sign * ratePerSecond(0, index);
            const double seconds = room / recent;
            if (recent > 0 && seconds < 2 * horizonSeconds)
                hits.push_back({index, seconds < horizonSeconds && recent > 0.7 * earlier && earlier > 0.5 * recent,
                                float(seconds)});
        });
        m_past.pop_front();
        return hits;
    }

    std::string describe(float seconds, const Metric& /*metric*/) const override
    {
        return formatRoughly(fromSeconds(seconds)) + " left";
    }

private:
    /// By the samples' own times, which a slow feed sets further apart than the frames.
    double ratePerSecond(std::size_t from, std::uint32_t index) const
    {
        const Sample first = m_past[from].second.at(index);
        const Sample last = m_past[from + 1].second.at(index);
        return (last.value - first.value) / toSeconds(last.stamp.sampled - first.stamp.sampled);
    }

    const Rule& m_rule;
    Limits m_limits;
    std::deque<std::pair<Time, Column>> m_past;
};

} // namespace

std::unique_ptr<Detector> makeEarlyWarning(const Rule& rule, const Site& site)
{
    if (rule.test == Rule::Test::Rising)
        return std::make_unique<Rising>(rule);
    if (rule.test == Rule::Test::AbovePeers)
        return std::make_unique<AbovePeers>(rule);
    return std::make_unique<Heading>(rule, site);
}

} // namespace rhodes
