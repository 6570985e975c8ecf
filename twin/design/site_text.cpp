#include "twin/design/site_text.h"

#include "twin/site/site_file.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cmath>

namespace rhodes::design {
namespace {

constexpr int roadReserveMetres = 12;

std::string powerText(double watts)
{
    return watts >= 1e6 ? fmt::format("{:g} MW", std::ceil(watts / 1e4 - 1e-6) / 100)
                        : fmt::format("{:g} kW", std::ceil(watts / 1e3 - 1e-6));
}

std::string quotedText(const std::string& text)
{
    YAML::Emitter emitter;
    emitter << YAML::DoubleQuoted << text;
    return emitter.c_str();
}

/// As many columns as make a block of such cells half as wide again as it is deep.
int columnsFor(int count, double cellWidth, double cellDepth)
{
    return std::clamp(int(std::ceil(std::sqrt(1.5 * count * cellDepth / cellWidth))), 1, std::max(count, 1));
}

/// Columns for lines of near-equal length, none wider than the room.
int evenColumns(int count, double roomMetres, double pitchMetres)
{
    const double lines = std::ceil(count / std::max(1.0, std::floor(roomMetres / pitchMetres)));
    return int(std::ceil(count / lines));
}

class SiteWriter {
public:
    SiteWriter(const SiteBrief& brief, const Parts& parts, const SiteSize& size)
        : m_brief(brief), m_parts(parts), m_size(size), m_rowColumns(columnsFor(size.block.fullRows, 9, 3.6))
    {
    }

    std::string write(const std::string& summary)
    {
        if (!m_brief.title.empty())
            line("title: {}", quotedText(m_brief.title));
        line("note: {}", quotedText(summary));
        line("\n# An unmarked figure is assumed.\nmargin: 10 m");
        if (m_brief.spareShare)
            line("spare_share: {:.4g} %", 100 * *m_brief.spareShare / (1 + *m_brief.spareShare));
        line("\ntypes:");
        writeRack();
        writeRow();
        writeBlock("hall", m_size.block);
        glm::ivec2 plot = plotOf("hall");
        if (m_size.lastBlock) {
            writeBlock("last-hall", *m_size.lastBlock);
            plot = glm::max(plot, plotOf("last-hall"));
        }
        writeCampus(plot);
        writeRules();
        return std::move(m_text);
    }

private:
    template <typename... Values>
    void line(fmt::format_string<Values...> format, Values&&... values)
    {
        m_text += fmt::format(format, std::forward<Values>(values)...) + '\n';
    }

    /// The whole metres that a block already written takes.
    glm::ivec2 plotOf(const char* hall) const
    {
        const SitePtr alone = parseSite(fmt::format("{}contains: [{{type: {}-block}}]", m_text, hall));
        return glm::ceil(glm::vec2(alone->box({1}).size));
    }

    void writeRack()
    {
        const RackPart& rack = m_parts.rack;
        if (m_size.gpuW < m_parts.gpu.number("tdp"))
            line("  {0}: {{like: {0}, power_limit: {1:g} W}}\n", m_parts.gpu.name, m_size.gpuW);
        line("  gpu-rack:\n    like: {}", rack.type);
        if (rack.isWhole)
            return;
        const double ratingW = standardSize(1.05 * m_size.rackW);
        line("    rating: {}\n    change:\n      server/gpu: {{type: {}}}", powerText(ratingW), m_parts.gpu.name);
        if (rack.isLiquid)
            line("      cdu: {{capacity: {}}}", powerText(ratingW));
    }

    void writeRow()
    {
        constexpr double wattsPerAmp = 718.8; // Three-phase, at 415 V.
        const RowSize& row = m_size.row;
        line(R"(
  # Either of a row's two busways can carry it alone.
  row-busway: {{kind: busway, current: {:g} A, voltage: 415 V}}

  compute-row:
    like: gpu-row
    change:
      rack: {{type: gpu-rack, count: {}}}
      rack/server/rail: {{type: {}, count: {}}}
      network/leaf: {{type: {}, count: {}, every: {}}}
      network/leaf/up: {{type: {}, count: {}, lanes: 1}})",
             standardSize(m_size.busiestRowW / wattsPerAmp), row.racks, m_parts.links[0].name,
             m_parts.rack.gpus / m_parts.rack.servers, m_parts.leaf.name, row.leaves, rackUnitsOf(m_parts.leaf),
             m_parts.links[1].name, row.upsOfLeaf);
        if (m_parts.rack.isWhole)
            line(R"(    contains:
      - {{type: row-cdu, capacity: {}, count: {}, west_of: rack}}
    power:
      - {{from: busway-*, to: cdu-*, mode: all}}
    coolant:
      - {{from: cdu-*, to: rack-*, mode: all}})",
                 powerText(standardSize(row.racks * m_size.rackW)), m_parts.redundancy == Redundancy::None ? 1 : 2);
    }

    void writeSwitchRow(const std::string& rowType, const char* role, const EquipmentType& type,
                        const ServiceSize& size, int ups)
    {
        line(R"(
  {}:
    like: switch-row
    change:
      rack: {{count: {}}}
      rack/switch: {{name: {}, type: {}, count: {}{}}})",
             rowType, size.racksInRow, role, type.name, size.inRack,
             ups > 0 ? fmt::format(", contains: [{{name: up, type: {}, count: {}}}]", m_parts.links[2].name, ups) : "");
    }

    /// Adds lines of rows north of the entries in `placed`, which it extends.
    void writeRows(const std::string& name, const std::string& keys, int count, std::string& placed)
    {
        if (count == 0)
            return;
        line("      - {{name: {}, {}, count: {},\n         columns: {}, spacing: [1.5 m, 2.4 m], alternate: true{}}}",
             name, keys, count, m_rowColumns,
             placed.empty() ? "" : fmt::format(", north_of: [{}], gap: 2.4 m, align: west", placed));
        if (placed != name)
            placed += (placed.empty() ? "" : ", ") + name;
    }

    void writeHall(const std::string& name, const BlockSize& block)
    {
        writeSwitchRow(name + "-spines", "spine", m_parts.leaf, block.spines, block.upsOfSpine);
        if (m_size.hasCores)
            writeSwitchRow(name + "-cores", "core", m_parts.core, block.cores, 0);
        const RowSize& rest = block.shortRow;
        if (rest.racks > 0)
            line(R"(
  {}-short-row:
    like: compute-row
    change: {{rack: {{count: {}}}, network/leaf: {{count: {}}}, network/leaf/up: {{count: {}}}}})",
                 name, rest.racks, rest.leaves, rest.upsOfLeaf);

        line("\n  {}:\n    kind: hall\n    title: Data hall\n    height: 7 m\n    swap: {{busway-1000a: row-busway}}\n "
             "   contains:",
             name);
        std::string placed;
        writeRows("row", "type: compute-row", block.fullRows, placed);
        writeRows("row", fmt::format("type: {}-short-row, first: {}", name, block.fullRows + 1), rest.racks > 0 ? 1 : 0,
                  placed);
        writeRows("spines", fmt::format("type: {}-spines", name), block.spines.rows, placed);
        writeRows("cores", fmt::format("type: {}-cores", name), block.cores.rows, placed);
        writeRows("storage",
                  fmt::format("type: storage-row, change: {{rack: {{count: {}}}}}", block.storage.racksInRow),
                  block.storage.rows, placed);
        line(R"(      - {{type: fibre-tray, along: [{0}], offset: 0.95 m}}
      - {{name: cross-tray, type: fibre-tray, across: [{0}], count: 3, overhang: 0.6 m, z: 3.3 m}})",
             placed);
        if (m_parts.rack.isLiquid) {
            line("      - {{name: main, type: coolant-main, along: row, offset: 1.3 m, z: -0.6 m}}\n    coolant:");
            if (m_parts.rack.isWhole)
                line("      - {{from: main*, to: row-*/cdu-*}}");
            else
                line("      - {{from: main*, to: row-*/rack-*/cdu}}\n      - {{from: main*, to: row-*/rack-*/door}}");
        }
        line("    fabric:\n      - {{links: row-*/network/leaf-*/up-*, to: spines-*/rack-*/spine-*}}");
    }

    void writeBlock(const std::string& hall, const BlockSize& block)
    {
        writeHall(hall, block);
        const bool doubled = m_parts.redundancy == Redundancy::Doubled;
        const double widthMetres = std::max(30.0, 9.0 * m_rowColumns);
        line(R"(
  {0}-block:
    kind: yard
    title: Hall with its plant
    contains:
      - {{type: {0}}}
      - {{name: power, type: transformer-yard, count: {1}, south_of: hall, gap: 1.5 m, align: stretch}}
      - {{name: cooling, type: {2}, north_of: hall, gap: 1.5 m, align: stretch}}
    change:
      power/feeder: {{rating: {3}}}
      power/transformer: {{count: {4}, rating: {5}, columns: {6}}}
      cooling/transformer: {{count: {7}, rating: {8}}})",
             hall, doubled ? 2 : 1, m_parts.plantYard, powerText(standardSize(1.35 * block.itW)),
             block.transformers.count, powerText(block.transformers.ratingW),
             evenColumns(block.transformers.count, widthMetres, doubled ? 7.6 : 3.8), block.plantTransformers.count,
             powerText(block.plantTransformers.ratingW));
        for (std::size_t index = 0; index < m_parts.plant.size(); ++index) {
            const EquipmentType& type = m_parts.plant[index].type;
            const double pitchMetres = type.number(m_parts.plant.size() > 1 ? "width" : "depth") + 1.5;
            line("      cooling/{}: {{count: {}, columns: {}, spacing: [1.5 m, 2 m]}}", m_parts.plant[index].entry,
                 block.plantUnits[index], evenColumns(block.plantUnits[index], widthMetres, pitchMetres));
        }
        line(R"(    power:
      - {{from: power-1/transformer-*, to: hall/*/busway-a}}
      - {{from: power-{}/transformer-*, to: hall/*/busway-b{}}}
    coolant:
      - {{from: cooling/{}, to: {}}})",
             doubled ? 2 : 1, m_parts.redundancy == Redundancy::OneSpare ? ", rotate: 1" : "",
             m_parts.plant.front().type.kind == Kind::Cooler ? "cooler-*" : "loop",
             m_parts.rack.isLiquid ? "[hall, hall/main*]" : "hall");
    }

    void writeCampus(glm::ivec2 plot)
    {
        const int columns = columnsFor(m_size.blocks(), plot.x, plot.y);
        const std::string plotKeys = fmt::format("width: {} m, depth: {} m", plot.x, plot.y);
        line("\ncontains:\n  - {{name: block, type: hall-block, count: {0}, columns: {1}, spacing: [{2} m, {2} m], "
             "{3}}}",
             m_size.fullBlocks, columns, roadReserveMetres, plotKeys);
        if (m_size.lastBlock) {
            const glm::ivec2 corner =
                glm::ivec2(m_size.fullBlocks % columns, m_size.fullBlocks / columns) * (plot + roadReserveMetres);
            line("  - {{name: block, type: last-hall-block, first: {}, at: [{} m, {} m], {}}}", m_size.blocks(),
                 corner.x, corner.y, plotKeys);
        }
        line(R"(  - {{name: street, type: road, along: block, count: {0}, overhang: {2} m}}
  - {{name: avenue, type: road, across: block, count: {1}, overhang: {2} m}}
  - {{name: substation, type: {3}substation, turn: 270, west_of: avenue, align: south,
     change: {{grid: {{rating: {4}}}, transformer: {{count: {5}, rating: {6}}}}}}})",
             (m_size.blocks() + columns - 1) / columns + 1, columns + 1, roadReserveMetres / 2,
             m_size.mainTransformers.ratingW <= 40e6 ? "small-" : "",
             powerText(m_brief.budgetW.value_or(m_size.facilityW)), m_size.mainTransformers.count,
             powerText(m_size.mainTransformers.ratingW));
        const int frontMetres = columns * (plot.x + roadReserveMetres);
        if (m_size.batteries > 0)
            line(R"(  - {{name: batteries, type: megapack-yard, south_of: street,
     change: {{megapack: {{type: {}, count: {}, columns: {}}}}}}})",
                 m_parts.battery.name, m_size.batteries,
                 evenColumns(m_size.batteries, frontMetres, m_parts.battery.number("width") + 1.2));
        if (m_parts.generator)
            line(R"(  - {{name: generators, type: generator-yard, north_of: street,
     change: {{generator: {{type: {}, count: {}, columns: {}}}}}}})",
                 m_parts.generator->name, m_size.generators,
                 evenColumns(m_size.generators, frontMetres, m_parts.generator->number("depth") + 3));
    }

    void writeRules()
    {
        line("\npower:\n  - {{from: substation/bus, to: [block-*/power-*/feeder, block-*/cooling/transformer-*]}}");
        if (m_size.batteries > 0)
            line("  - {{from: batteries/megapack-*, to: substation/bus}}");
        if (m_parts.generator)
            line("  - {{from: generators/generator-*, to: substation/bus}}");
        if (m_size.hasCores)
            line("\nfabric:\n  - {{links: block-*/hall/spines-*/rack-*/spine-*/up-*, to: "
                 "block-*/hall/cores-*/rack-*/core-*}}");
        line("\naliases:\n  - {{for: block-*/hall/row-*/rack-*/server-*, hostname: \"node-{}\"}}",
             std::string(std::to_string(m_size.racks * m_parts.rack.servers).size(), '#'));
    }

    const SiteBrief& m_brief;
    const Parts& m_parts;
    const SiteSize& m_size;
    int m_rowColumns;
    std::string m_text;
};

} // namespace

std::string siteText(const SiteBrief& brief, const Parts& parts, const SiteSize& size, const std::string& summary)
{
    return SiteWriter(brief, parts, size).write(summary);
}

} // namespace rhodes::design
