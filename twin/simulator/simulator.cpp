#include "twin/simulator/simulator.h"

#include "twin/core/compression.h"
#include "twin/simulator/engine/readout.h"

namespace rhodes {
namespace {

/// Rises whenever the state or the models change, since an old checkpoint would not run as it did.
constexpr std::uint32_t modelVersion = 1;
constexpr std::uint64_t largestCheckpointBytes = 2'000'000'000;

/// What a run was started with.
struct Setup {
    Scenario scenario;
    Time start;
    Duration step{};
    std::uint64_t seed = 0;
    bool randomFaults = true;
    RHODES_FIELDS(scenario.name, scenario.title, scenario.description, scenario.site, scenario.reconstruction,
                  scenario.file, scenario.text, scenario.attachments, start, step, seed, randomFaults)
};

Time defaultStart(const sim::Plan& plan)
{
    using namespace std::chrono;
    const auto fromFile = plan.weather ? plan.weather->table.firstTime() : std::nullopt;
    return fromFile.value_or(Time(sys_days(2025y / July / 15d) + 15h));
}

Duration checkedStep(Duration step)
{
    if (step <= Duration::zero() || step > std::chrono::days(1))
        throw Error("the step must be from 1 ms to 1 day");
    return step;
}

} // namespace

struct Simulator::Parts {
    Parts(SitePtr site, Setup given, sim::Plan plan)
        : setup(std::move(given)), engine(std::move(site), std::move(plan), setup.start, setup.seed)
    {
    }

    sim::Readout& readout() { return lazyReadout ? *lazyReadout : lazyReadout.emplace(engine); }

    Setup setup;
    sim::Engine engine;
    std::optional<sim::Readout> lazyReadout;
    std::uint64_t interventionCount = 0;
};

Simulator::Simulator(SitePtr site, const Scenario& scenario, const SimulatorOptions& options)
{
    sim::Plan plan = sim::makePlan(scenario, site);
    plan.randomFaults = options.randomFaults.value_or(plan.randomFaults);
    Setup setup{scenario, options.start.value_or(scenario.start.value_or(defaultStart(plan))),
                checkedStep(options.step.value_or(scenario.step.value_or(std::chrono::seconds(1)))), options.seed,
                plan.randomFaults};
    m_parts = std::make_unique<Parts>(std::move(site), std::move(setup), std::move(plan));
    m_parts->engine.findSteadyState();
    m_parts->engine.beginRun();
}

Simulator::Simulator(std::unique_ptr<Parts> parts) : m_parts(std::move(parts))
{
}
Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

std::string Simulator::checkpoint() const
{
    m_parts->engine.machines.writeMeans();
    sim::Archive archive;
    std::uint32_t version = modelVersion;
    archive.carry(version);
    archive.carry(m_parts->setup);
    archive.carry(m_parts->engine.world.state);
    return compress(archive.takeBytes());
}

Simulator Simulator::resume(SitePtr site, std::string_view checkpoint)
{
    const auto bytes = decompress(checkpoint, largestCheckpointBytes);
    if (!bytes)
        sim::Archive::refuse();
    sim::Archive archive(*bytes);
    std::uint32_t version = 0;
    archive.carry(version);
    if (version != modelVersion)
        throw Error("the run was made by another version of the simulator, so it cannot be continued");
    Setup setup;
    sim::State state;
    archive.carry(setup);
    archive.carry(state);
    checkedStep(setup.step);
    sim::Plan plan = sim::makePlan(setup.scenario, site);
    plan.randomFaults = setup.randomFaults;
    auto parts = std::make_unique<Parts>(std::move(site), std::move(setup), std::move(plan));
    parts->engine.continueFrom(state);
    return Simulator(std::move(parts));
}

const SitePtr& Simulator::site() const
{
    return m_parts->engine.world.sitePtr;
}

const Scenario& Simulator::scenario() const
{
    return m_parts->setup.scenario;
}

Time Simulator::start() const
{
    return m_parts->setup.start;
}

Time Simulator::now() const
{
    return m_parts->engine.world.now();
}

Duration Simulator::stepLength() const
{
    return m_parts->setup.step;
}

void Simulator::setStepLength(Duration step)
{
    m_parts->interventionCount += std::exchange(m_parts->setup.step, checkedStep(step)) != step ? 1 : 0;
}

void Simulator::step(Time limit)
{
    m_parts->engine.advanceTo(std::min(limit, now() + stepLength()));
}

void Simulator::intervene(const Intervention& intervention)
{
    sim::validate(intervention, *site());
    m_parts->engine.faults.schedule(intervention);
    m_parts->engine.settle();
    ++m_parts->interventionCount;
}

std::uint64_t Simulator::interventionCount() const
{
    return m_parts->interventionCount;
}

std::vector<MetricId> Simulator::metrics() const
{
    return m_parts->readout().metrics();
}

FramePtr Simulator::frame(std::span<const MetricId> metrics)
{
    return m_parts->readout().frame(metrics);
}

std::vector<Event> Simulator::takeEvents()
{
    return m_parts->engine.world.takeEvents();
}

std::vector<Job> Simulator::takeJobs()
{
    return m_parts->engine.workload.takeJobs();
}

RunSummary Simulator::summary() const
{
    return m_parts->engine.summary();
}

} // namespace rhodes
