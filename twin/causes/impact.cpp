#include "twin/causes/impact.h"

#include "twin/alarms/alarm_engine.h"
#include "twin/core/text.h"
#include "twin/recording/recording.h"
#include "twin/state/roll_up.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>

namespace rhodes {
namespace {

constexpr int mostMoments = 400;

/// Who was down, and whose work stood still, at one moment.
class Outage {
public:
    explicit Outage(const Frame& frame) : m_frame(frame)
    {
        const Site& site = frame.site();
        const Troubles troubles(frame);
        ObjectId coveredUntil;
        for (const auto [object, health] : troubles.all()) {
            const Kind kind = site.kind(object);
            if (health != Health::Down || object < coveredUntil || (kind != Kind::Server && kind != Kind::Gpu))
                continue;
            coveredUntil = site.subtreeEnd(object);
            if (kind == Kind::Server)
                servers.push_back(site.key(object));
            for (const ObjectId gpu : site.under(object, Kind::Gpu).slice(site.objects(Kind::Gpu))) {
                gpus.push_back(site.key(gpu));
                ++m_downIn[site.key(site.parent(gpu))];
            }
        }
        idledGpus = double(gpus.size());
    }

    /// How many GPUs' worth of work the job is not doing.
    double addJob(const Job& job, std::uint32_t jobGpus)
    {
        double down = 0;
        for (const ObjectKey server : m_downIn.empty() ? std::span<const ObjectKey>() : job.servers)
            if (const auto found = m_downIn.find(server); found != m_downIn.end())
                down += found->second;
        const Sample speed = m_frame.column(builtinMetric("job.speed")).at(job.key.serial);
        const double lost = speed.isFresh(m_frame.time()) ? jobGpus * (1 - speed.value / 100) : down;
        idledGpus += std::max(0.0, lost - down);
        return lost;
    }

    std::vector<ObjectKey> servers;
    std::vector<ObjectKey> gpus;
    double idledGpus = 0;

private:
    const Frame& m_frame;
    std::map<ObjectKey, std::uint32_t> m_downIn;
};

std::vector<WorkLost> jobsOf(const Site& site, std::span<const Job> jobs)
{
    std::vector<WorkLost> lost;
    for (const Job& job : jobs) {
        lost.push_back({job.name, job.tenant});
        for (const ObjectKey server : job.servers)
            if (const auto object = site.find(server))
                lost.back().gpus += site.under(*object, Kind::Gpu).count;
    }
    return lost;
}

void rankLosses(Impact& impact)
{
    std::erase_if(impact.jobs, [](const WorkLost& job) { return job.gpuHours <= 0; });
    std::map<std::string, WorkLost> byTenant;
    for (const WorkLost& job : impact.jobs) {
        if (job.tenant.empty())
            continue;
        WorkLost& sum = byTenant[job.tenant];
        sum = {job.tenant, job.tenant, sum.gpus + job.gpus, sum.gpuHours + job.gpuHours};
    }
    for (const auto& [name, sum] : byTenant)
        impact.tenants.push_back(sum);
    for (auto* list : {&impact.jobs, &impact.tenants})
        std::ranges::stable_sort(*list, std::greater(), &WorkLost::gpuHours);
}

} // namespace

std::array<MetricId, 4> impactMetrics()
{
    return {healthOf(Kind::Server), healthOf(Kind::Gpu), builtinMetric("job.speed"),
            builtinMetric("site.facility_power")};
}

std::string roundAmount(double amount)
{
    return amount >= 100 ? withThousands(std::llround(amount)) : fmt::format("{:.3g}", amount < 0.0005 ? 0 : amount);
}

std::vector<ImpactLine> describe(const Impact& impact, double dollarsPerGpuHour)
{
    const auto told = [](std::optional<double> amount, std::string_view unit = "") {
        return amount ? roundAmount(*amount) + std::string(unit) : "no data";
    };
    const auto count = [](std::uint32_t number, std::optional<double> hours) {
        return hours ? withThousands(number) : "no data";
    };
    const auto time = [](std::optional<Duration> length) { return length ? formatDuration(*length) : "none seen"; };
    return {{"Servers hit", count(impact.serversHit, impact.serverHoursDown)},
            {"GPUs hit", count(impact.gpusHit, impact.gpuHoursDown)},
            {"Jobs hit", withThousands(std::ssize(impact.jobs))},
            {"Server-hours down", told(impact.serverHoursDown)},
            {"GPU-hours down", told(impact.gpuHoursDown)},
            {"GPU-hours lost", told(impact.gpuHoursLost)},
            {fmt::format("At an assumed ${:g} each", dollarsPerGpuHour),
             impact.gpuHoursLost ? "$" + roundAmount(*impact.gpuHoursLost * dollarsPerGpuHour) : "no data"},
            {"Energy without work", impact.energyLostMwh.value_or(1) < 1 ? told(*impact.energyLostMwh * 1000, " kWh")
                                                                         : told(impact.energyLostMwh, " MWh")},
            {impact.isDetectionModelled ? "Time to an alarm, by the built-in rules" : "Time to an alarm",
             time(impact.toDetect)},
            {"Time to recover", time(impact.toRecover)}};
}

Impact measureImpact(const Recording& recording, TimeRange range, const Progress& progress)
{
    const std::array metrics = impactMetrics();
    const MetricId power = metrics.back();
    const std::vector<Job> jobs = recording.jobs(range);
    Impact impact{.resolution = std::max(Duration(1000), range.length() / mostMoments),
                  .worstMoment = range.from,
                  .jobs = jobsOf(*recording.site(), jobs)};
    const auto add = [](std::optional<double>& sum, bool isKnown, double amount) {
        if (isKnown)
            sum = sum.value_or(0) + amount;
    };

    std::set<ObjectKey> hit;
    double usual = 0;
    double worst = 0;
    std::optional<Time> recovered;
    // The moment before the range gives the usual level, and counts for nothing.
    for (Time from = range.from - impact.resolution; from < range.to; from += impact.resolution) {
        progress.advance(std::max(0.0, toSeconds(from - range.from) / toSeconds(range.length())));
        const Duration length = std::min(impact.resolution, range.to - from);
        const double hours = from < range.from ? 0 : toSeconds(length) / 3600;
        const FramePtr frame = recording.frameAt(from + length / 2, metrics);
        Outage outage(*frame);
        for (std::size_t job = 0; job < jobs.size(); ++job)
            if (jobs[job].during.contains(frame->time()))
                impact.jobs[job].gpuHours += outage.addJob(jobs[job], impact.jobs[job].gpus) * hours;
        const std::uint32_t gpuCount = frame->site().count(Kind::Gpu);
        const double level = gpuCount > 0 ? outage.idledGpus : double(outage.servers.size());
        if (from < range.from) {
            usual = worst = level;
            continue;
        }

        hit.insert(outage.servers.begin(), outage.servers.end());
        hit.insert(outage.gpus.begin(), outage.gpus.end());
        const bool knowsServers = read(*frame, metrics[0], rootObject).isCurrent();
        const bool knowsGpus = gpuCount > 0 && (knowsServers || read(*frame, metrics[1], rootObject).isCurrent());
        const Reading watts = read(*frame, power, rootObject);
        add(impact.serverHoursDown, knowsServers, double(outage.servers.size()) * hours);
        add(impact.gpuHoursDown, knowsGpus, double(outage.gpus.size()) * hours);
        add(impact.gpuHoursLost, knowsGpus, outage.idledGpus * hours);
        add(impact.energyLostMwh, knowsGpus && watts.isCurrent(),
            watts.value / 1e6 * hours * outage.idledGpus / std::max(1U, gpuCount));
        if (level > worst) {
            worst = level;
            impact.worstMoment = frame->time();
        }
        // Silence is no recovery, and a job's speed always wavers a little.
        if (level > usual + 0.01 * (worst - usual))
            recovered.reset();
        else if (!recovered && worst > usual && (knowsServers || knowsGpus))
            recovered = from;
    }
    impact.serversHit = std::uint32_t(std::ranges::count(hit, Kind::Server, &ObjectKey::kind));
    impact.gpusHit = std::uint32_t(hit.size()) - impact.serversHit;
    if (recovered)
        impact.toRecover = *recovered - range.from;
    recording.forEachEvent(range, [&](const Event& event) {
        if (!impact.toDetect && event.type == "alarm_raised")
            impact.toDetect = event.time - range.from;
    });
    rankLosses(impact);
    return impact;
}

Impact measureIncident(const Recording& recording, TimeRange range, const Progress& progress)
{
    Impact impact = measureImpact(recording, range, progress.part(0, 0.8));
    if (impact.toDetect)
        return impact;
    AlarmEngine engine(loadRules(*recording.metrics()));
    engine.approach(recording, range.from);
    engine.takeChanges();
    // The steps grow, so that a late alarm is found in few of them, and its time is right to a tenth.
    for (Duration after{}; after < range.length(); after += std::max(Duration(1000), after / 10)) {
        progress.advance(0.8 + 0.2 * toSeconds(after) / toSeconds(range.length()));
        engine.update(recording.frameAt(range.from + after, engine.metrics()));
        if (std::ranges::count(engine.takeChanges(), "alarm_raised", &AlarmChange::type) > 0) {
            impact.toDetect = std::chrono::round<std::chrono::seconds>(after);
            impact.isDetectionModelled = true;
            break;
        }
    }
    return impact;
}

} // namespace rhodes
