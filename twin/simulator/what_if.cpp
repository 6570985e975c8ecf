#include "twin/simulator/what_if.h"

#include "twin/simulator/engine/readout.h"
#include "twin/simulator/like_failures.h"

#include <atomic>
#include <future>
#include <numeric>

namespace rhodes {

using namespace sim;

namespace {

std::vector<WhatIfCase> worstFirst(std::span<const ObjectId> objects, std::span<const std::uint32_t> outcomeOf,
                                   std::span<const WhatIfCase> outcomes)
{
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::size_t>, std::vector<std::uint32_t>, std::greater<>> byCost;
    std::vector<std::vector<std::uint32_t>*> lists;
    for (const WhatIfCase& outcome : outcomes)
        lists.push_back(&byCost[{outcome.gpusLost, outcome.gpusDegraded, outcome.overloaded.size()}]);
    for (std::uint32_t index = 0; index < objects.size(); ++index)
        lists[outcomeOf[index]]->push_back(index);
    std::vector<WhatIfCase> cases;
    cases.reserve(objects.size());
    for (const auto& [cost, indices] : byCost)
        for (const std::uint32_t index : indices)
            cases.emplace_back(outcomes[outcomeOf[index]]).failed.front() = objects[index];
    return cases;
}

} // namespace

class WhatIf::Solver {
public:
    Solver(const SitePtr& site, std::span<const ObjectId> alreadyOut) : m_engine(site), m_site(*site)
    {
        m_engine.world.mode = Mode::Settling;
        for (const ObjectId id : alreadyOut)
            m_engine.faults.add(id, {.event = maintenance});
        settleFully();
        m_baseline = m_engine.world.state;
        usual = tally();
    }

    WhatIfCase usual; ///< With nothing failed.

    WhatIfCase solve(std::vector<ObjectId> objects, FramePtr* picture = nullptr)
    {
        const auto inFabric = [&](ObjectId id) {
            const Kind kind = m_site.kind(id);
            return kind == Kind::Link || kind == Kind::Tray || kind == Kind::Switch || isNetworkRack(id);
        };
        const bool fabricOnly = !picture && std::ranges::all_of(objects, inFabric);
        if (fabricOnly)
            engine();
        for (const ObjectId id : objects)
            m_engine.faults.add(id, {.event = trial});
        // The fabric's failures take away only a little load, so the plant is left as it is.
        if (fabricOnly)
            followFabric(objects, Running::Stopped);
        else
            settleFully();
        WhatIfCase outcome = tally();
        if (picture) {
            Readout readout(m_engine);
            *picture = readout.frame(readout.metrics());
        }
        m_engine.world.conditions.remove(std::array{trial});
        if (fabricOnly) {
            followFabric(objects, {});
        } else {
            m_engine.world.state = m_baseline;
            m_stale = true;
        }
        outcome.failed = std::move(objects);
        return outcome;
    }

    /// Whether the server has trouble with nothing failed.
    bool isAiling(std::uint32_t server) const { return isLost(server) || isDegraded(server); }
    /// With nothing failed.
    Engine& engine()
    {
        if (std::exchange(m_stale, false)) {
            m_engine.world.unsettle();
            m_engine.settle();
        }
        return m_engine;
    }

private:
    static constexpr EventId maintenance{1};
    static constexpr EventId trial{2};

    bool isNetworkRack(ObjectId id) const
    {
        if (m_site.kind(id) != Kind::Rack)
            return false;
        for (const ObjectId part : m_site.children(id))
            if (m_site.kind(part) != Kind::Switch)
                return false;
        return true;
    }

    void settleFully()
    {
        m_engine.findSteadyState();
        while (m_engine.power.tripWorstOverload())
            m_engine.findSteadyState();
    }

    /// Without a status, the switches get back the one that they had.
    void followFabric(std::span<const ObjectId> objects, std::optional<Running> status)
    {
        std::vector<std::uint32_t> switches;
        for (const ObjectId outer : objects)
            for (const ObjectId id : m_site.under(outer, Kind::Switch).slice(m_site.objects(Kind::Switch))) {
                switches.push_back(m_engine.world.machineOf(id));
                m_engine.world.state.machines[switches.back()].running =
                    status.value_or(m_baseline.machines[switches.back()].running);
            }
        m_engine.fabric.settle(m_engine.world.conditions.takeChanged(), switches);
    }

    bool isLost(std::uint32_t server) const
    {
        return !m_engine.machines.isUp(server) || m_engine.fabric.isIsolated(server);
    }

    bool isDegraded(std::uint32_t server) const
    {
        constexpr float noticed = 0.99F;
        const Fabric& fabric = m_engine.fabric;
        return fabric.reach(fabric.topTier())[server] < noticed || fabric.domainShares()[server] < noticed ||
               m_engine.machines.state(server).hot ||
               m_engine.power.state(m_engine.machines.all()[server].powerNode).cap < 1;
    }

    WhatIfCase tally() const
    {
        WhatIfCase outcome;
        for (std::uint32_t server = 0; server < m_site.count(Kind::Server); ++server) {
            const std::uint32_t gpus = m_engine.machines.spec(server).gpus;
            const std::uint32_t lost = isLost(server) ? gpus : m_engine.machines.brokenGpus(server);
            outcome.gpusLost += lost;
            outcome.gpusDegraded += isDegraded(server) ? gpus - lost : 0;
        }
        const PowerNetwork& power = m_engine.power;
        for (std::uint32_t node = 0; node < power.nodes().size(); ++node)
            if (const PowerNodeState& state = power.state(node);
                state.tripped || state.capping || state.meanW > power.nodes()[node].limitW)
                outcome.overloaded.push_back(power.nodes()[node].object);
        return outcome;
    }

    Engine m_engine;
    const Site& m_site;
    State m_baseline;
    bool m_stale = false; ///< The models still follow the last case.
};

WhatIf::WhatIf(const SitePtr& site, std::span<const ObjectId> alreadyOut)
    : m_site(site), m_alreadyOut(alreadyOut.begin(), alreadyOut.end()),
      m_solver(std::make_unique<Solver>(site, alreadyOut))
{
}

WhatIf::~WhatIf() = default;

WhatIfCase WhatIf::fail(std::vector<ObjectId> objects, FramePtr* picture)
{
    return m_solver->solve(std::move(objects), picture);
}

std::vector<WhatIfCase> WhatIf::solveEach(std::span<const ObjectId> objects, const Progress& progress)
{
    // Each thread needs a model of the whole site, so few cases get few threads.
    constexpr std::size_t casesForAThread = 25;
    const std::size_t threads =
        std::min({objects.size() / casesForAThread, std::size_t(std::thread::hardware_concurrency()), std::size_t(8)});
    std::vector<WhatIfCase> cases(objects.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](Solver& solver, const Progress& told) {
        for (std::size_t index = next++; index < objects.size(); index = next++) {
            told.advance(double(index) / double(objects.size()));
            cases[index] = solver.solve({objects[index]});
        }
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t thread = 1; thread < threads; ++thread)
        helpers.push_back(std::async(std::launch::async, [&] {
            Solver solver(m_site, m_alreadyOut);
            work(solver, {.stop = progress.stop});
        }));
    work(*m_solver, progress);
    for (auto& helper : helpers)
        helper.get();
    return cases;
}

std::vector<WhatIfCase> WhatIf::failEach(std::span<const Kind> kinds, const Progress& progress)
{
    std::vector<ObjectId> all;
    for (const Kind kind : kinds)
        all.insert(all.end(), m_site->objects(kind).begin(), m_site->objects(kind).end());
    const std::vector<std::uint32_t> classes = likeFailures(
        m_solver->engine(), all, m_alreadyOut, [&](std::uint32_t server) { return m_solver->isAiling(server); });

    // By object, the outcome that is its own or stands for it.
    std::vector<std::uint32_t> outcomeOf(all.size());
    std::vector<std::uint32_t> outcomeOfClass(all.empty() ? 0 : std::ranges::max(classes) + 1, none);
    std::vector<WhatIfCase> outcomes;
    std::vector<std::uint32_t> waiting(all.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    // A case that overloads something stands for no other, so more of its like are tried in the next round.
    for (std::size_t quota = 1; !waiting.empty(); quota *= 8) {
        std::vector<std::size_t> picks(outcomeOfClass.size());
        std::vector<std::uint32_t> picked;
        std::vector<ObjectId> objects;
        std::erase_if(waiting, [&](std::uint32_t index) {
            outcomeOf[index] = outcomeOfClass[classes[index]];
            if (outcomeOf[index] == none && picks[classes[index]]++ < quota) {
                outcomeOf[index] = std::uint32_t(outcomes.size() + picked.size());
                picked.push_back(index);
                objects.push_back(all[index]);
            }
            return outcomeOf[index] != none;
        });
        std::ranges::move(solveEach(objects, quota == 1 ? progress.part(0, 0.9) : progress.part(0.9, 1)),
                          std::back_inserter(outcomes));
        for (const std::uint32_t index : picked)
            if (outcomes[outcomeOf[index]].overloaded == m_solver->usual.overloaded)
                outcomeOfClass[classes[index]] = outcomeOf[index];
    }
    return worstFirst(all, outcomeOf, outcomes);
}

} // namespace rhodes
