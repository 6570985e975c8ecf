// One substep of the machines: power from load and caps, and the temperature of every GPU.
#include "twin/core/vectorised.h"
#include "twin/simulator/compute/machines.h"

namespace rhodes::sim {
namespace {

struct EvenStep {
    float inletC;
    float riseK; ///< Of an average chip, once it has settled.
    float settled;
    float keep; ///< Of the mean power so far, to which `addW` is added.
    float addW;
};

/// For GPUs that all draw the same, and are far from throttling. Gives the sum of their rises.
RHODES_VECTORISED float stepEvenly(float* __restrict temperatureC, float* __restrict meanW,
                                   const float* __restrict variation, std::size_t count, EvenStep step)
{
    // Separate sums for each lane let the loop vectorise without reordering any addition.
    constexpr std::size_t lanes = 8;
    std::array<float, lanes> sums{};
    const auto stepOne = [&](std::size_t gpu) {
        const float before = temperatureC[gpu];
        const float next = before + (step.inletC + step.riseK * variation[gpu] - before) * step.settled;
        temperatureC[gpu] = next;
        meanW[gpu] = meanW[gpu] * step.keep + step.addW;
        return next - before;
    };
    std::size_t gpu = 0;
    for (; gpu + lanes <= count; gpu += lanes)
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < lanes; ++lane)
            sums[lane] += stepOne(gpu + lane);
    for (; gpu < count; ++gpu)
        sums[0] += stepOne(gpu);
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

double speedAt(const MachineSpec& spec, double watts, double wantedW)
{
    return watts < wantedW && wantedW > spec.idleW
               ? std::pow(std::max(0.0, watts - spec.idleW) / (wantedW - spec.idleW), spec.speedExponent)
               : 1;
}

} // namespace

double resistanceKPerW(const MachineSpec& spec, HeatSinks::Way way, double flow)
{
    // Forced convection goes with flow to the power 0.8. Still coolant lets a trickle of heat out.
    constexpr double convectionExponent = 0.8;
    constexpr double stillFlow = 1e-4;
    const double film = flow < 1 ? std::pow(std::max(flow, stillFlow), -convectionExponent) : 1;
    return spec.kelvinPerW[std::size_t(way)] * std::lerp(1, film, spec.flowShare);
}

double Machines::settledShare(double timeConstantS, double seconds)
{
    if (m_lastSettled[0] != timeConstantS || m_lastSettled[1] != seconds)
        m_lastSettled = {timeConstantS, seconds, -std::expm1(-seconds / timeConstantS)};
    return m_lastSettled[2];
}

Machines::Demand Machines::demandOf(const Cell& cell, const Activity& activity) const
{
    const MachineSpec& spec = m_specs[cell.machine.spec];
    const auto wattsAt = [&](double level) {
        return std::max(spec.idleW + activity.steady * (spec.ratedW - spec.idleW), level * spec.ratedW);
    };
    const double wantedW = wattsAt(activity.ceiling);
    const double ceilingW = std::min(wantedW, spec.limitW);
    const double cap = m_power.state(cell.machine.powerNode).cap;
    const double allowedW = cap < 1 && ceilingW > spec.leastW ? spec.leastW + cap * (ceilingW - spec.leastW) : ceilingW;
    // A standing limit is part of the job's normal speed.
    const double speed = speedAt(spec, allowedW, ceilingW);
    const double ownSpeed = speed * cell.capacity;
    const double busy = activity.pace < ownSpeed && !cell.hot && !cell.irregular
                            ? activity.highShare * activity.pace / ownSpeed
                            : activity.highShare;
    const double highW = std::min(wattsAt(activity.high), ceilingW);
    const double lowW = std::min(wattsAt(activity.low), ceilingW);
    const double cappedHighW = std::min(highW, allowedW);
    const double cappedLowW = std::min(lowW, allowedW);
    return {.meanW = cappedLowW + busy * (cappedHighW - cappedLowW),
            .peakW = busy > 0 ? cappedHighW : cappedLowW,
            .ceilingW = ceilingW,
            .uncappedW = lowW + busy * (highW - lowW),
            .speed = speed};
}

/// Each GPU draws no more than keeps it at its slowdown temperature, as far as it can slow.
void Machines::stepHotServer(const Cell& cell, std::uint32_t server, const Demand& demand, double inletC,
                             const Substep& substep, GpuTotals& totals)
{
    const MachineSpec& limits = spec(server);
    const Conditions& conditions = m_world.conditions;
    State& state = m_world.state;
    double leastShare = 1;
    double hottestC = -unlimited;
    bool staysHot = false;
    for (std::uint32_t gpu = m_machines[server].firstGpu, end = gpu + limits.gpus; gpu < end; ++gpu) {
        double capacity = cell.capacity;
        double kelvinPerW = cell.kelvinPerW;
        if (cell.irregular) {
            const ObjectId id = m_world.site.objects(Kind::Gpu)[gpu];
            capacity = conditions.capacity(id);
            kelvinPerW = resistanceKPerW(limits, cell.machine.sinks.way, std::min(cell.flow, conditions.flow(id)));
        }
        if (capacity > 0 && capacity < totals.speed) {
            totals.speed = capacity;
            totals.cause = conditions.causeOf(m_world.site.objects(Kind::Gpu)[gpu]);
        }
        const double wantedW =
            capacity > 0 ? std::lerp(std::min(limits.idleW, demand.meanW), demand.meanW, capacity) : 0;
        const double settled = settledShare(kelvinPerW * limits.joulesPerK, substep.seconds);
        const double ownKPerW = kelvinPerW * m_variations[gpu];
        const double beforeC = state.gpuTemperatureC[gpu];
        const double allowedW = m_world.mode == Mode::Design
                                    ? unlimited
                                    : ((limits.slowdownC - beforeC) / settled + beforeC - inletC) / ownKPerW;
        const double watts = std::clamp(allowedW, std::min(limits.leastW, wantedW), wantedW);
        const double steadyC = inletC + watts * ownKPerW;
        auto nextC = float(beforeC + (steadyC - beforeC) * settled);
        if (m_world.mode == Mode::Warming && steadyC > limits.shutdownC)
            nextC = float(inletC);
        state.gpuTemperatureC[gpu] = nextC;
        state.meanGpuW[gpu] += float((watts - state.meanGpuW[gpu]) * substep.weight);
        totals.watts += watts;
        totals.riseK += nextC - beforeC;
        leastShare = std::min(leastShare, watts < wantedW ? (watts - limits.idleW) / (wantedW - limits.idleW) : 1);
        hottestC = std::max<double>(hottestC, nextC);
        staysHot |= capacity > 0 && inletC + demand.ceilingW * ownKPerW > limits.slowdownC;
        if (const double nextLimitC = watts < wantedW || nextC > limits.slowdownC ? limits.shutdownC : limits.slowdownC;
            steadyC > nextLimitC)
            m_world.approach(nextLimitC - nextC, (steadyC - nextC) / (kelvinPerW * limits.joulesPerK));
    }
    DeviceState& now = state.machines[server];
    const ObjectId id = m_world.machineObject(server);
    if (const bool hot = leastShare < 1 || (now.hot && staysHot); hot != now.hot) {
        now.hot = hot;
        now.cause =
            hot ? m_world.report(id, "throttling", Severity::Warning, heatCause(server),
                                 "GPUs are slowing at " + quantityText(limits.slowdownC, "°C"))
                : m_world.reportRecovery(id, "throttling_ended", now.cause, "GPUs are no longer slowed by heat");
        ++m_world.healthRevision;
    }
    if (const double speed = leastShare < 1 ? std::pow(leastShare, limits.speedExponent) : 1; speed < totals.speed) {
        totals.speed = speed;
        totals.cause = now.cause;
    }
    if (hottestC >= limits.shutdownC && m_world.isRunning())
        shutDown(server, "Shut down with a GPU at " + quantityText(hottestC, "°C"));
}

Machines::GpuTotals Machines::stepGpus(Cell& cell, const Demand& demand, const Substep& substep)
{
    const MachineSpec& spec = m_specs[cell.machine.spec];
    const HeatSinks& sinks = cell.machine.sinks;
    const double inletC = sinks.liquid != none ? m_cooling.state(sinks.liquid).temperatureC
                                               : m_cooling.state(sinks.room).temperatureC + cell.inletRiseK;
    const double riseK = demand.meanW * cell.kelvinPerW;
    const bool mayThrottle = inletC + riseK * (1 + spec.spread) > spec.slowdownC;
    GpuTotals totals;
    if (cell.powered && (mayThrottle || cell.hot || cell.irregular || cell.capacity < 1)) {
        bool hot = false;
        for (std::uint32_t server = cell.first; server < cell.first + cell.count; ++server) {
            stepHotServer(cell, server, demand, inletC, substep, totals);
            hot |= state(server).hot;
        }
        cell.hot = hot;
        return totals;
    }
    const std::size_t first = cell.machine.firstGpu;
    const std::size_t count = std::size_t(cell.count) * spec.gpus;
    const double settled = settledShare(cell.kelvinPerW * spec.joulesPerK, substep.seconds);
    totals.watts = demand.meanW * double(count);
    totals.riseK = stepEvenly(
        &m_world.state.gpuTemperatureC[first], &m_world.state.meanGpuW[first], &m_variations[first], count,
        {float(inletC), float(riseK), float(settled), float(1 - substep.weight), float(demand.meanW * substep.weight)});
    return totals;
}

void Machines::watchInlet(const Cell& cell)
{
    const ThermalNodeState& room = m_cooling.state(cell.machine.sinks.room);
    const double inletC = room.temperatureC + cell.inletRiseK;
    const double marginK = m_specs[cell.machine.spec].shutdownInletC - inletC;
    if (marginK > 0)
        m_world.approach(marginK, room.riseKPerS);
    else if (m_world.isRunning())
        for (std::uint32_t machine = cell.first; machine < cell.first + cell.count; ++machine)
            shutDown(machine, "Shut down with inlet air at " + quantityText(inletC, "°C"));
}

void Machines::advanceCell(Cell& cell, Activity& activity, Substep& substep)
{
    const Machine& machine = cell.machine;
    const MachineSpec& spec = m_specs[machine.spec];
    const double count = cell.count;
    Demand demand;
    double hostW = 0;
    double shelfLossW = cell.powered ? machine.shelfLossW : 0;
    if (cell.powered && machine.measured != none) {
        const MeasuredLoads& loads = *m_world.plan.loads;
        const double share = loads.table.at(loads.columns[machine.measured].second, m_world.now(), m_world.start) /
                             m_measuredPeakW[machine.measured];
        const double watts = spec.ratedW * share;
        demand = {watts, watts, watts, watts};
        hostW = (spec.hostPeakW + machine.opticsW + spec.supplyLossW) * share;
        shelfLossW *= share;
    } else if (cell.powered) {
        demand = spec.gpus > 0 ? demandOf(cell, activity) : Demand{};
        hostW = spec.hostIdleW + std::max(activity.host, spec.restingLoad) * (spec.hostPeakW - spec.hostIdleW) +
                machine.opticsW + spec.supplyLossW;
    }
    const GpuTotals gpus = spec.gpus > 0 ? stepGpus(cell, demand, substep) : GpuTotals{};
    if (const double speed = std::min(demand.speed, gpus.speed); speed < activity.slowest) {
        activity.slowest = speed;
        activity.cause = gpus.speed < demand.speed ? gpus.cause : m_power.state(machine.powerNode).capCause;
    }
    const auto keep = float(1 - substep.weight);
    const auto addHostW = float(hostW * substep.weight);
    const auto addWantedW = float(demand.uncappedW * substep.weight);
    for (std::uint32_t index = cell.first; index < cell.first + cell.count; ++index) {
        m_world.state.meanHostW[index] = m_world.state.meanHostW[index] * keep + addHostW;
        m_world.state.meanWantedW[index] = m_world.state.meanWantedW[index] * keep + addWantedW;
    }

    const double inputPerW = spec.inputPerW * machine.shelfInputPerW;
    const double restW = count * (hostW * inputPerW + shelfLossW * machine.shelfInputPerW);
    const double allGpus = count * spec.gpus * inputPerW;
    const double meanW = restW + gpus.watts * inputPerW;
    const double peakW = meanW + (demand.peakW - demand.meanW) * allGpus;
    m_power.load(machine.powerNode)
        .add({meanW, peakW, restW + demand.ceilingW * allGpus,
              machine.measured == none ? std::max(0.0, demand.ceilingW - spec.leastW) * allGpus : 0});

    const double warmingW = m_world.isRunning() ? gpus.riseK * spec.joulesPerK / substep.seconds : 0;
    const double liquidW =
        machine.sinks.liquid != none && cell.flow > 0 ? meanW * machine.sinks.liquidShare - warmingW : 0;
    const double airW = meanW - warmingW - liquidW;
    const double fanW = cell.powered ? std::max(0.0, airW) * machine.fanShare : 0;
    if (machine.sinks.liquid != none)
        m_cooling.addHeat(machine.sinks.liquid, liquidW);
    m_cooling.addHeat(machine.sinks.room, airW + fanW);
    m_power.load(cell.fanNode).add(Draw::steady(fanW));
    substep.flows.it += meanW;
    substep.flows.cooling += fanW;
    substep.flows.warming += warmingW;
    substep.flows.gpusUp += cell.gpusUp;
    substep.peakW += peakW + fanW;
    if (cell.powered && machine.sinks.way != HeatSinks::Way::Immersion)
        watchInlet(cell);
}

void Machines::advance(std::span<Activity> activities, Substep& substep)
{
    Activity idle;
    for (Cell& cell : m_cells)
        advanceCell(cell, cell.activity == none ? idle : activities[cell.activity], substep);
}

} // namespace rhodes::sim
