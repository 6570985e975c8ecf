#include "importers/inventory/drawing.h"

#include "twin/core/error.h"
#include "twin/core/files.h"
#include "twin/core/text.h"

#include <QRegularExpression>
#include <fmt/format.h>
#include <glm/glm.hpp>

#include <map>
#include <numbers>

namespace rhodes {
namespace {

/// One record of a DXF file: its type, and its numbered values.
struct Entity {
    std::string_view type;
    std::vector<std::pair<int, std::string_view>> values;

    std::string_view text(int code) const
    {
        const auto found = std::ranges::find(values, code, [](const auto& value) { return value.first; });
        return found == values.end() ? "" : found->second;
    }
    double number(int code, double fallback = 0) const { return parseNumber(text(code)).value_or(fallback); }
    glm::dvec2 point(int code = 10) const { return {number(code), number(code + 10)}; }
};

std::vector<Entity> entitiesOf(std::string_view text, const std::string& name)
{
    if (text.starts_with("AutoCAD Binary"))
        throw Error(fmt::format("{}: this DXF file is binary; save it as ASCII", name));
    std::vector<Entity> entities(1);
    const auto lines = split(text, '\n');
    for (std::size_t line = 0; line + 1 < lines.size() && entities.back().type != "EOF"; line += 2) {
        const auto code = parseNumber(trimmed(lines[line]));
        if (!code || std::abs(*code) > 1100)
            throw InputError({name, long(line + 1)}, "this is not DXF, in which every second line is a group code");
        if (*code == 0)
            entities.push_back({trimmed(lines[line + 1])});
        else
            entities.back().values.emplace_back(int(*code), trimmed(lines[line + 1]));
    }
    return entities;
}

class DrawingReader {
public:
    DrawingReader(std::string_view text, std::string name) : m_name(std::move(name)), m_all(entitiesOf(text, m_name))
    {
        std::span<const Entity> model;
        for (auto entity = m_all.cbegin(); entity != m_all.cend(); ++entity) {
            const auto until = [&](const char* type) {
                return std::span(entity, std::ranges::find(entity, m_all.cend(), type, &Entity::type));
            };
            if (entity->type == "BLOCK") {
                const auto block = m_blocks[entity->text(2)] = until("ENDBLK");
                entity += std::ssize(block) - 1;
            } else if (entity->type == "SECTION" && entity->text(2) == "ENTITIES" && model.empty()) {
                model = until("ENDSEC");
            } else if (entity->type == "SECTION" && entity->text(2) == "HEADER") {
                readUnits(*entity);
            }
        }
        draw(model, glm::dmat3(1), 0);
        readDimensions(model);
    }

    Drawing finish()
    {
        if (m_lines.empty())
            throw Error(fmt::format("{}: its model space has no lines", m_name));
        glm::dvec2 low = m_lines.front().front();
        for (const auto& line : m_lines)
            for (const glm::dvec2 point : line)
                low = glm::min(low, point);
        for (const auto& line : m_lines) {
            auto& moved = m_drawing.lines.emplace_back();
            for (const glm::dvec2 point : line)
                m_drawing.size = glm::max(m_drawing.size, moved.emplace_back(point - low));
        }
        return std::move(m_drawing);
    }

private:
    using Points = std::vector<glm::dvec2>;

    void readUnits(const Entity& header)
    {
        const std::map<std::string_view, double> units{
            {"1", 0.0254}, {"2", 0.3048}, {"4", 0.001}, {"5", 0.01}, {"6", 1}};
        for (std::size_t index = 0; index + 1 < header.values.size(); ++index)
            if (header.values[index].second == "$INSUNITS" && units.contains(header.values[index + 1].second))
                m_drawing.metresEach = units.at(header.values[index + 1].second);
    }

    /// A dimension that reads 16'-0" and measures 192 shows that a unit is an inch, whatever the header says.
    void readDimensions(std::span<const Entity> model)
    {
        static const QRegularExpression feetAndInches(R"x((\d+)'-(\d+)")x");
        std::map<double, int> votes;
        for (const Entity& dimension : model) {
            const auto block = dimension.type == "DIMENSION" && dimension.number(42) > 0
                                   ? m_blocks.find(dimension.text(2))
                                   : m_blocks.end();
            constexpr std::size_t mostParts = 100;
            for (const Entity& part : block == m_blocks.end()
                                          ? std::span<const Entity>()
                                          : block->second.first(std::min(mostParts, block->second.size())))
                if (const auto label = feetAndInches.match(QString::fromUtf8(part.text(1))); label.hasMatch())
                    for (const double metres : {0.001, 0.01, 0.0254, 0.3048, 1.0})
                        if (std::abs(0.0254 * (12 * label.captured(1).toDouble() + label.captured(2).toDouble()) /
                                         dimension.number(42) / metres -
                                     1) < 0.02)
                            ++votes[metres];
        }
        if (votes.empty())
            return;
        const double metres = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
        m_drawing.contradictsHeader = m_drawing.metresEach && m_drawing.metresEach != metres;
        m_drawing.metresEach = metres;
    }

    static void addArc(Points& points, glm::dvec2 centre, double radius, double from, double sweep)
    {
        const int steps = int(std::clamp(std::abs(sweep) * 6, 2.0, 40.0));
        for (int step = 0; step <= steps; ++step)
            points.push_back(centre + radius * glm::dvec2(std::cos(from + sweep * step / steps),
                                                          std::sin(from + sweep * step / steps)));
    }

    /// A corner's bulge is the tangent of a quarter of the arc that leads on from it.
    static Points polyline(std::vector<std::pair<glm::dvec2, double>> corners, bool isClosed)
    {
        if (isClosed && !corners.empty())
            corners.emplace_back(corners.front().first, 0);
        Points points;
        for (std::size_t index = 0; index < corners.size(); ++index) {
            const auto [from, bulge] = corners[index];
            if (std::abs(bulge) < 1e-6 || index + 1 == corners.size()) {
                points.push_back(from);
                continue;
            }
            const glm::dvec2 chord = corners[index + 1].first - from;
            const glm::dvec2 centre =
                from + chord / 2.0 + glm::dvec2(-chord.y, chord.x) * (1 - bulge * bulge) / (4 * bulge);
            addArc(points, centre, glm::distance(centre, from), std::atan2(from.y - centre.y, from.x - centre.x),
                   4 * std::atan(bulge));
        }
        return points;
    }

    /// `rest` starts at the entity, since an old polyline's corners follow it.
    static Points pointsOf(std::span<const Entity> rest)
    {
        const Entity& entity = rest.front();
        if (entity.type == "LINE")
            return {entity.point(), entity.point(11)};
        Points points;
        if (entity.type == "CIRCLE" || entity.type == "ARC") {
            const double sweep = std::fmod(entity.number(51) - entity.number(50) + 720, 360);
            addArc(points, entity.point(), entity.number(40), glm::radians(entity.number(50)),
                   glm::radians(sweep == 0 ? 360 : sweep));
            return points;
        }
        std::vector<std::pair<glm::dvec2, double>> corners;
        for (std::size_t next = 1; entity.type == "POLYLINE" && next < rest.size() && rest[next].type == "VERTEX";
             ++next)
            corners.emplace_back(rest[next].point(), rest[next].number(42));
        for (const auto& [code, value] : entity.values) {
            if (entity.type == "LWPOLYLINE" && code == 10)
                corners.push_back({{parseNumber(value).value_or(0), 0}, 0});
            else if (entity.type == "LWPOLYLINE" && !corners.empty() && (code == 20 || code == 42))
                (code == 20 ? corners.back().first.y : corners.back().second) = parseNumber(value).value_or(0);
        }
        return polyline(std::move(corners), std::fmod(entity.number(70), 2) == 1);
    }

    void spend(std::size_t work)
    {
        m_work += work;
        if (constexpr std::size_t mostWork = 10'000'000; m_work > mostWork)
            throw Error(fmt::format("{}: with its blocks it has more than the limit of {} points", m_name,
                                    withThousands(mostWork)));
    }

    void insert(const Entity& entity, const glm::dmat3& outer, int depth)
    {
        const auto block = m_blocks.find(entity.text(2));
        if (constexpr int deepest = 16; block == m_blocks.end() || depth == deepest)
            return;
        const auto shift = [](glm::dvec2 by) { return glm::dmat3(1, 0, 0, 0, 1, 0, by.x, by.y, 1); };
        const double angle = glm::radians(entity.number(50));
        const glm::dmat3 turned =
            outer * shift(entity.point()) *
            glm::dmat3(std::cos(angle), std::sin(angle), 0, -std::sin(angle), std::cos(angle), 0, 0, 0, 1);
        const glm::dmat3 scaled = glm::dmat3(entity.number(41, 1), 0, 0, 0, entity.number(42, 1), 0, 0, 0, 1) *
                                  shift(-block->second.front().point());
        const auto countAt = [&](int code) { return int(std::clamp(entity.number(code, 1), 1.0, 32767.0)); };
        for (int row = 0; row < countAt(71); ++row)
            for (int column = 0; column < countAt(70); ++column)
                draw(block->second, turned * shift({column * entity.number(44), row * entity.number(45)}) * scaled,
                     depth + 1);
    }

    void draw(std::span<const Entity> entities, const glm::dmat3& outer, int depth)
    {
        for (; !entities.empty(); entities = entities.subspan(1)) {
            const Entity& entity = entities.front();
            spend(1 + entity.values.size() / 8);
            if (const bool isOnPaper = entity.number(67) == 1; isOnPaper)
                continue;
            const bool isMirrored = entity.number(230, 1) < 0 && entity.type != "LINE";
            const glm::dmat3 place = isMirrored ? outer * glm::dmat3(-1, 0, 0, 0, 1, 0, 0, 0, 1) : outer;
            if (entity.type == "INSERT")
                insert(entity, place, depth);
            Points points = pointsOf(entities);
            spend(points.size());
            for (glm::dvec2& point : points)
                point = place * glm::dvec3(point, 1);
            if (points.size() > 1 &&
                std::ranges::all_of(points, [](glm::dvec2 point) { return glm::length(point) < 1e12; }))
                m_lines.push_back(std::move(points));
        }
    }

    std::string m_name;
    std::vector<Entity> m_all;
    std::map<std::string_view, std::span<const Entity>> m_blocks;
    std::vector<Points> m_lines;
    std::size_t m_work = 0;
    Drawing m_drawing;
};

} // namespace

Drawing readDrawing(const std::filesystem::path& file)
{
    constexpr std::uintmax_t largestBytes = 256 << 20;
    const std::string text = readFile(file, largestBytes);
    return DrawingReader(text, file.filename().string()).finish();
}

} // namespace rhodes
