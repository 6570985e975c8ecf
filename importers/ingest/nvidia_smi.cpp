#include "importers/ingest/nvidia_smi.h"

#include "importers/ingest/table_layout.h"
#include "importers/tables/calendar_text.h"
#include "importers/tables/cell_text.h"
#include "twin/core/text.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

/// Of the fields for one metric, the first that the file has counts.
constexpr std::string_view nvidiaSmiFields =
    "gpu.power=power.draw,gpu.power=power.draw.average,gpu.power=power.draw.instant,gpu.temperature=temperature.gpu,"
    "gpu.memory_temperature=temperature.memory,gpu.load=utilization.gpu,gpu.memory_load=utilization.memory,"
    "gpu.memory_used=memory.used,gpu.clock=clocks.current.sm,gpu.clock=clocks.sm,gpu.memory_clock=clocks.current."
    "memory,"
    "gpu.clock_events=clocks_event_reasons.active,gpu.clock_events=clocks_throttle_reasons.active";

std::optional<std::size_t> findField(const Table& table, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : names)
        if (const auto found = chooseColumns(name, table.columns()); !found.empty())
            return found.front().column;
    return {};
}

/// Numbers the GPUs in the order that they first come, which is how nvidia-smi lists them.
class NumberedGpus : public Table {
public:
    NumberedGpus(std::unique_ptr<Table> table, std::size_t identity)
        : Table(table->fileName()), m_table(std::move(table)), m_identity(identity)
    {
        std::vector<std::string> names{"index"};
        names.insert(names.end(), m_table->columns().begin(), m_table->columns().end());
        setHeader(std::move(names), m_table->linesAboveHeader());
    }

    void forEachRow(const Visitor& visit) const override
    {
        std::map<std::string, std::string, std::less<>> indices;
        std::vector<std::string_view> cells;
        m_table->forEachRow([&](const TableRow& row) {
            cells.assign(1, {});
            if (row.cells.size() > 1 && hasFigures(row.cells))
                cells[0] = indices.try_emplace(std::string(row.cell(m_identity)), std::to_string(indices.size()))
                               .first->second;
            cells.insert(cells.end(), row.cells.begin(), row.cells.end());
            return visit({cells, row.number, row.line, row.fractionRead});
        });
    }

private:
    std::unique_ptr<Table> m_table;
    std::size_t m_identity;
};

/// The rows of several GPUs come a few milliseconds apart.
void requireOneGpu(const Table& table)
{
    const auto column = findField(table, {"timestamp"});
    std::optional<CalendarTime> last;
    table.forEachRow([&](const TableRow& row) {
        const auto time = column ? parseCalendarText(row.cell(*column), DateOrder::DayFirst) : std::nullopt;
        if (time && last && abs(time->wall - last->wall) < Duration(50))
            throw InputError({table.fileName(), row.line},
                             "the rows seem to be of several GPUs, and do not say of which; "
                             "add index to nvidia-smi's --query-gpu");
        last = time;
        return row.number < 100;
    });
}

void noteAddresses(const Table& table, const Field& host, const Field& gpu, GpuAddresses& gpus)
{
    if (const auto address = findField(table, {"pci.bus_id"})) {
        table.forEachRow([&](const TableRow& row) {
            if (const auto index = parseNumber(gpu.of(row)); index >= 0 && index < mostGpusInHost)
                gpus.try_emplace({lowered(host.of(row)), pciAddress(row.cell(*address))}, std::uint32_t(*index));
            // One host has shown all its GPUs by then.
            return host.column || row.number < mostGpusInHost;
        });
    }
}

} // namespace

bool isNvidiaSmi(const Table& table)
{
    return std::ranges::any_of(parseColumnMap(nvidiaSmiFields),
                               [&](const MapEntry& field) { return findField(table, {field.target}).has_value(); });
}

std::unique_ptr<Table> prepareNvidiaSmi(std::unique_ptr<Table> table, std::vector<MapEntry>& map,
                                        const IngestOptions& options, Evidence& evidence)
{
    const auto isMapped = [&](std::string_view key) { return std::ranges::count(map, key, &MapEntry::key) > 0; };
    if (std::ranges::all_of(map, [](const MapEntry& entry) { return entry.role().has_value(); })) {
        for (const MapEntry& field : parseColumnMap(nvidiaSmiFields))
            if (!isMapped(field.key) && findField(*table, {field.target}))
                map.push_back(field);
    }
    if (!isMapped("gpu") && !findField(*table, {"index", "gpu"})) {
        if (const auto identity = findField(*table, {"pci.bus_id", "uuid", "serial"}))
            table = std::make_unique<NumberedGpus>(std::move(table), *identity);
        else
            requireOneGpu(*table);
    }
    if (const auto index = findField(*table, {"index", "gpu"}); index && !isMapped("gpu"))
        map.push_back({"gpu", table->columns()[*index]});
    if (const auto host = findField(*table, {"hostname", "host", "node"}); host && !isMapped("object"))
        map.push_back({"object", table->columns()[*host]});
    if (!isMapped("object")) {
        map.push_back({"object", '@' + hostOfFile(table->fileName(), options)});
        noteHostOfFile(evidence, map.back().target.substr(1), options);
    }

    const auto fieldOf = [&](std::string_view key) {
        const auto entry = std::ranges::find(map, key, &MapEntry::key);
        if (entry == map.end() || entry->target.starts_with('@'))
            return Field{.constant = entry == map.end() ? "" : entry->target.substr(1)};
        return Field{.column = findField(*table, {entry->target})};
    };
    noteAddresses(*table, fieldOf("object"), fieldOf("gpu"), evidence.gpus);
    return table;
}

} // namespace rhodes
