#include "twin/simulator/what_if.h"

#include "twin/simulator/engine/readout.h"
#include <atomic>
#include <future>
#include <numeric>

namespace rhodes {

using namespace sim;

class WhatIf::Solver {
public:
    Solver(const SitePtr& site, std::span<const ObjectId> alreadyOut)
        : m_engine(site), m_site(*site), m_entangled(site->count(Kind::Rack))
    {
        m_engine.world.mode = Mode::Settling;
        for (const ObjectId id : alreadyOut) {
            m_engine.faults.add(id, {.event = maintenance});
            entangle(id);
        }
        m_holdsFault = m_entangled;
        settleFully();
        m_baseline = m_engine.world.state;
        usual = tally();
        findEntangledRacks();
        classifySwitches();
    }

    using Likeness = std::array<std::uint32_t, 4>;

    WhatIfCase usual; ///< With nothing failed.

    WhatIfCase solve(std::vector<ObjectId> objects, FramePtr* picture = nullptr)
    {
        const auto inFabric = [&](ObjectId id) {
            const Kind kind = m_site.kind(id);
            return kind == Kind::Link || kind == Kind::Tray || kind == Kind::Switch;
        };
        const bool fabricOnly = !picture && std::ranges::all_of(objects, inFabric);
        if (fabricOnly && std::exchange(m_stale, false)) {
            m_engine.world.unsettle();
            m_engine.settle();
        }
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

    /// Objects with one key fail alike; those without a key are each solved.
    std::optional<Likeness> likenessOf(ObjectId id) const
    {
        const Kind kind = m_site.kind(id);
        if (kind == Kind::Switch && m_switchClasses[m_site.indexInKind(id)] != none)
            return std::array{none - 2, m_switchClasses[m_site.indexInKind(id)], 0U, 0U};
        const ObjectId parent = m_site.parent(id);
        if (kind == Kind::Link && m_site.kind(parent) == Kind::Switch && m_baseline.faults.empty())
            return std::array{none, parent.index, m_engine.world.typeIndex(id), 0U};
        const auto rack = m_site.enclosing(id, Kind::Rack);
        if (!rack)
            return {};
        if (m_entangled[m_site.indexInKind(*rack)]) {
            // Nothing else depends on one GPU, or on one of a server's links, so those of one rack are alike.
            // The same goes for a server without GPUs.
            const bool isOfServer = m_site.kind(parent) == Kind::Server && (kind == Kind::Gpu || kind == Kind::Link);
            const bool hasNoGpus = kind == Kind::Server && m_site.under(id, Kind::Gpu).empty();
            if (!(isOfServer || (hasNoGpus && m_site.linksInto(id).empty())) || m_holdsFault[m_site.indexInKind(*rack)])
                return {};
            return std::array{none - 1, rack->index, m_engine.world.typeIndex(id), m_engine.world.typeIndex(parent)};
        }
        // Racks of one type have the same contents in the same order. A door's loss is shared with its room.
        const ObjectId room = kind == Kind::Door ? m_site.enclosing(id, Kind::Hall).value_or(id) : rootObject;
        const std::uint32_t firstSlot =
            m_site.slotIndex({std::min(rack->index + 1, m_site.subtreeEnd(*rack).index - 1)});
        return std::array{m_engine.world.typeIndex(*rack), firstSlot, id.index - rack->index, room.index};
    }

private:
    static constexpr EventId maintenance{1};
    static constexpr EventId trial{2};

    void entangle(ObjectId id)
    {
        if (const auto rack = m_site.enclosing(id, Kind::Rack))
            m_entangled[m_site.indexInKind(*rack)] = true;
    }

    /// Those that something outside depends on, or that are not in perfect health.
    void findEntangledRacks()
    {
        const auto depends = [&](ObjectId load, ObjectId supplier) {
            if (const auto rack = m_site.enclosing(supplier, Kind::Rack); rack && !m_site.contains(*rack, load))
                entangle(supplier);
        };
        for (const Network* network : {&m_site.power(), &m_site.coolant()})
            for (const Feed& feed : network->all())
                depends(feed.to, feed.from);
        for (std::uint32_t machine = 0; machine < m_engine.world.machineCount(); ++machine) {
            const ObjectId id = m_engine.world.machineObject(machine);
            if (const auto links = m_site.linksInto(id); !links.empty()) {
                depends(links.front(), id);
                depends(links.back(), id);
            }
            if (machine < m_site.count(Kind::Server) && (isLost(machine) || isDegraded(machine)))
                entangle(id);
        }
    }

    /// Switches that carry the same links from the same machines, and pass on as much, are missed alike.
    /// A switch inside a GPU rack is left to its rack's likeness, which holds across racks.
    void classifySwitches()
    {
        const Fabric& fabric = m_engine.fabric;
        std::map<std::vector<double>, std::uint32_t> classes;
        for (const ObjectId id : m_site.objects(Kind::Switch)) {
            const std::uint32_t machine = m_engine.world.machineOf(id);
            const auto rack = m_site.enclosing(id, Kind::Rack);
            if (fabric.hasPeers(machine) || (rack && !m_entangled[m_site.indexInKind(*rack)])) {
                m_switchClasses.push_back(none);
                continue;
            }
            std::vector<double> load;
            for (std::uint32_t tier = 0; tier <= fabric.topTier(); ++tier)
                load.push_back(fabric.reach(tier)[machine]);
            for (const ObjectId link : m_site.linksInto(id))
                load.insert(load.end(), {double(m_site.parent(link).index), double(m_engine.world.typeIndex(link)),
                                         m_engine.world.conditions.capacity(link)});
            m_switchClasses.push_back(classes.try_emplace(std::move(load), classes.size()).first->second);
        }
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
        for (const ObjectId id : objects) {
            if (m_site.kind(id) != Kind::Switch)
                continue;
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
    std::vector<bool> m_entangled;
    std::vector<bool> m_holdsFault;
    std::vector<std::uint32_t> m_switchClasses;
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
    constexpr std::size_t casesForAThread = 200;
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
    std::vector<WhatIfCase> cases;
    for (const Kind kind : kinds)
        for (const ObjectId id : m_site->objects(kind))
            cases.push_back({{id}});
    std::vector<std::size_t> waiting(cases.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    // A case that overloads something stands for no other, so more of its like are tried in the next round.
    std::map<Solver::Likeness, std::size_t> solved;
    for (std::size_t quota = 1; !waiting.empty(); quota *= 8) {
        std::map<Solver::Likeness, std::size_t> picks;
        std::vector<std::size_t> picked;
        std::vector<ObjectId> objects;
        std::erase_if(waiting, [&](std::size_t index) {
            WhatIfCase& outcome = cases[index];
            const auto likeness = m_solver->likenessOf(outcome.failed.front());
            if (const auto like = likeness ? solved.find(*likeness) : solved.end(); like != solved.end()) {
                outcome.gpusLost = cases[like->second].gpusLost;
                outcome.gpusDegraded = cases[like->second].gpusDegraded;
                outcome.overloaded = m_solver->usual.overloaded;
                return true;
            }
            if (likeness && picks[*likeness]++ >= quota)
                return false;
            picked.push_back(index);
            objects.push_back(outcome.failed.front());
            return true;
        });
        std::vector<WhatIfCase> results =
            solveEach(objects, quota == 1 ? progress.part(0, 0.9) : progress.part(0.9, 1));
        for (std::size_t pick = 0; pick < picked.size(); ++pick) {
            if (const auto likeness = m_solver->likenessOf(objects[pick]);
                likeness && results[pick].overloaded == m_solver->usual.overloaded)
                solved.emplace(*likeness, picked[pick]);
            cases[picked[pick]] = std::move(results[pick]);
        }
    }
    std::ranges::stable_sort(cases, std::greater(), [](const WhatIfCase& outcome) {
        return std::tuple(outcome.gpusLost, outcome.gpusDegraded, outcome.overloaded.size());
    });
    return cases;
}

} // namespace rhodes
