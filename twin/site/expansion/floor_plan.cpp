#include "twin/site/expansion/floor_plan.h"

#include "twin/core/text.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace rhodes {
namespace {

constexpr float farthestMetres = 200'000;

float lengthOr(const Yaml& written, const char* key, float fallback)
{
    const Yaml* value = written.find(key);
    return value ? readMetres(*value, -farthestMetres) : fallback;
}

glm::vec2 pairOr(const Yaml& written, const char* key, glm::vec2 fallback)
{
    return written.find(key) ? readPoint(written.at(key)) : fallback;
}

Bounds boundsOf(std::span<const Box> boxes)
{
    Bounds bounds = boxes.front().bounds();
    for (const Box& box : boxes)
        bounds.include(box.bounds());
    return bounds;
}

} // namespace

glm::vec2 readPoint(const Yaml& pair)
{
    if (pair.items().size() != 2)
        pair.fail(fmt::format(R"("{}" needs two lengths, east and north, such as [2 m, 3 m])", pair.key()));
    return {readMetres(pair.items()[0], -farthestMetres), readMetres(pair.items()[1], -farthestMetres)};
}

glm::vec2 turnAxis(const Yaml& written)
{
    const Yaml* turn = written.find("turn");
    if (!turn)
        return {1, 0};
    std::string_view rest = turn->text();
    const auto number = takeNumber(rest);
    if (rest = trimmed(rest); !number || !(rest.empty() || rest == "°" || lowered(rest) == "deg"))
        turn->fail(fmt::format(R"("{}" should be a number of degrees)", turn->text()));
    return axisAt(std::fmod(*number, 360));
}

float usualElevationMetres(Kind kind)
{
    return kind == Kind::Tray ? 3.05F : kind == Kind::Busway ? 2.6F : 0;
}

float readMetres(const Yaml& value, float leastMetres)
{
    const double metres = value.quantity("m");
    if (metres < leastMetres || metres > farthestMetres)
        value.fail(fmt::format("{} is outside the limits of {} m to {} m", value.text(), leastMetres, farthestMetres));
    return float(metres);
}

void FloorPlan::Block::include(const Block& other)
{
    bounds.include(other.bounds);
    lines.insert(lines.end(), other.lines.begin(), other.lines.end());
}

void FloorPlan::place(LayoutEntry& entry)
{
    const Yaml& written = *entry.written;
    const Yaml* way = nullptr;
    for (const std::string_view key : positionKeys)
        if (const Yaml* value = written.find(key)) {
            if (way)
                value->fail(fmt::format(R"("{}" and "{}" both say where it stands; keep one)", way->key(), key));
            way = value;
        }
    const bool isRun = way && (way->key() == "along" || way->key() == "across");
    constexpr std::array<std::string_view, 2> runKeys{"offset", "overhang"};
    constexpr std::array<std::string_view, 6> gridKeys{"columns", "spacing", "turn", "alternate", "gap", "align"};
    for (const std::string_view key : isRun ? std::span<const std::string_view>(gridKeys) : runKeys)
        if (const Yaml* value = written.find(key))
            value->fail(fmt::format(R"("{}" has no meaning {} "along" or "across")", key, isRun ? "with" : "without"));
    const Block block = isRun ? placeRuns(entry, *way, way->key() == "across") : placeGrid(entry);
    if (glm::any(glm::greaterThan(glm::max(-block.bounds.low, block.bounds.high), glm::vec3(farthestMetres))))
        written.fail(fmt::format(R"("{}" reaches past the limit of {} km)", entry.name, farthestMetres / 1000));

    if (const auto [known, isNew] = m_blocks.try_emplace(lowered(entry.name), block); !isNew)
        known->second.include(block);
    if (!m_bounds)
        m_bounds = block.bounds;
    m_bounds->include(block.bounds);
}

FloorPlan::Block FloorPlan::placeGrid(LayoutEntry& entry)
{
    const Yaml& written = *entry.written;
    const std::uint32_t count = entry.count.value_or(1);
    const auto columns =
        written.find("columns") ? std::min<std::uint32_t>(count, written.at("columns").integer(1, 1'000'000)) : count;
    const std::uint32_t lines = (count + columns - 1) / columns;
    const bool alternate = written.find("alternate") && written.at("alternate").flag();
    const glm::vec2 spacing = pairOr(written, "spacing", glm::vec2(entry.kind == Kind::Rack ? 0 : m_usualGapMetres));
    Box one{.size = entry.size, .xAxis = turnAxis(written)};
    if (const auto beside = neighbourOf(written); beside && beside->alignment == Alignment::Stretch) {
        if (one.xAxis.x != 0 && one.xAxis.y != 0)
            written.at("align").fail("only what is turned by right angles can stretch");
        const int axis = 1 - beside->side.axis;
        const auto copies = float(axis == 0 ? columns : lines);
        float& length = one.size[one.xAxis.x != 0 ? axis : 1 - axis];
        length = std::max(length, (beside->bounds.size()[axis] + spacing[axis]) / copies - spacing[axis]);
    }
    const glm::vec2 footprint = one.bounds().size();
    const glm::vec2 pitch = footprint + spacing;
    const glm::vec2 size = footprint + pitch * glm::vec2(columns - 1, lines - 1);
    const glm::vec2 first = southWestCorner(written, size) + pairOr(written, "shift", {0, 0}) + footprint / 2.0F;
    const float z = lengthOr(written, "z", usualElevationMetres(entry.kind));

    Block block;
    entry.boxes.reserve(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        const glm::uvec2 cell{index % columns, index / columns};
        const bool reversed = alternate && cell.y % 2 == 1;
        const Box& box = entry.boxes.emplace_back(
            Box{{first + pitch * glm::vec2(cell), z}, one.size, reversed ? 0.0F - one.xAxis : one.xAxis});
        if (cell.x == 0)
            block.lines.push_back({box.base.y, box.xAxis.x < 0 ? 1.0F : -1.0F});
    }
    block.bounds = boundsOf(entry.boxes);
    m_lastGrid = block.bounds;
    return block;
}

FloorPlan::Block FloorPlan::placeRuns(LayoutEntry& entry, const Yaml& over, bool across) const
{
    const Yaml& written = *entry.written;
    const Block covered = blockOf(over);
    const int lengthwise = across ? 1 : 0;
    const int sideways = 1 - lengthwise;
    const float overhang = lengthOr(written, "overhang", 0);
    const float offset = lengthOr(written, "offset", 0);

    std::vector<float> positions;
    if (!across && !entry.count) {
        for (const Line& line : covered.lines)
            positions.push_back(line.y + line.front * offset);
        std::ranges::sort(positions);
        positions.erase(std::ranges::unique(positions, [](float a, float b) { return b - a < 0.1F; }).begin(),
                        positions.end());
    } else {
        const std::uint32_t count = entry.count.value_or(1);
        const float span = covered.bounds.size()[sideways] + 2 * overhang;
        for (std::uint32_t index = 0; index < count; ++index) {
            const float fraction = count == 1 ? 0 : float(index) / float(count - 1) - 0.5F;
            positions.push_back(covered.bounds.centre()[sideways] + fraction * span + (across ? offset : -offset));
        }
    }

    Box box{{glm::vec2(covered.bounds.centre()), lengthOr(written, "z", usualElevationMetres(entry.kind))},
            entry.size,
            across ? glm::vec2(0, 1) : glm::vec2(1, 0)};
    // Runs that overhang close at the corners of a ring.
    box.size.x =
        std::max(0.1F, covered.bounds.size()[lengthwise] + (overhang > 0 ? 2 * overhang + entry.size.y : 2 * overhang));
    const glm::vec3 shift{pairOr(written, "shift", {0, 0}), 0};
    Block block;
    for (const float position : positions) {
        box.base[sideways] = position;
        entry.boxes.push_back({box.base + shift, box.size, box.xAxis});
        block.lines.push_back({entry.boxes.back().base.y});
    }
    block.bounds = boundsOf(entry.boxes);
    return block;
}

glm::vec2 FloorPlan::southWestCorner(const Yaml& written, glm::vec2 size)
{
    if (written.find("at")) {
        m_usesCoordinates = true;
        return pairOr(written, "at", {0, 0});
    }
    const auto beside = neighbourOf(written);
    if (!beside)
        return {0, 0};
    const auto& [bounds, side, alignment] = *beside;
    const float fraction = alignment == Alignment::Low ? 0 : alignment == Alignment::High ? 1 : 0.5F;
    const float gap = lengthOr(written, "gap", m_usualGapMetres);
    glm::vec2 corner = glm::vec2(bounds.low) + (glm::vec2(bounds.size()) - size) * fraction;
    corner[side.axis] = side.after ? bounds.high[side.axis] + gap : bounds.low[side.axis] - gap - size[side.axis];
    return corner;
}

std::optional<FloorPlan::Neighbour> FloorPlan::neighbourOf(const Yaml& written) const
{
    constexpr std::array<Side, 4> sides{
        {{"east_of", 0, true}, {"west_of", 0, false}, {"north_of", 1, true}, {"south_of", 1, false}}};
    const auto* named =
        std::ranges::find_if(sides, [&](const Side& side) { return written.find(side.key) != nullptr; });
    const Side side = named == sides.end() ? sides.front() : *named;
    const auto bounds = named == sides.end() ? m_lastGrid : blockOf(written.at(side.key)).bounds;
    if (!bounds || written.find("at"))
        return std::nullopt;
    static const std::array<std::vector<std::string>, 2> words{
        {{"south", "centre", "north", "stretch"}, {"west", "centre", "east", "stretch"}}};
    const Yaml* align = written.find("align");
    return Neighbour{*bounds, side, align ? Alignment(align->oneOf("alignment", words[side.axis])) : Alignment::Centre};
}

FloorPlan::Block FloorPlan::blockOf(const Yaml& names) const
{
    std::optional<Block> whole;
    for (const Yaml& name : names.items()) {
        const auto found = m_blocks.find(lowered(name.text()));
        if (found == m_blocks.end()) {
            std::vector<std::string> earlier;
            earlier.reserve(m_blocks.size());
            for (const auto& [known, block] : m_blocks)
                earlier.push_back(known);
            name.fail(unknownName("earlier entry", name.text(), earlier));
        }
        if (whole)
            whole->include(found->second);
        else
            whole = found->second;
    }
    if (!whole)
        names.fail(fmt::format(R"("{}" needs the name of an earlier entry)", names.key()));
    return *whole;
}

} // namespace rhodes
