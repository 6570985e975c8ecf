#pragma once

#include "twin/site/expansion/layout.h"

namespace rhodes {

/// An entry on a floor has at most one of these.
inline constexpr std::array<std::string_view, 7> positionKeys{"at",      "north_of", "south_of", "east_of",
                                                              "west_of", "along",    "across"};

/// Places entries on a floor one after another, each by coordinates or beside those before it.
class FloorPlan {
public:
    explicit FloorPlan(float usualGapMetres) : m_usualGapMetres(usualGapMetres) {}

    void place(LayoutEntry& entry);
    /// Around everything placed; empty before anything is.
    std::optional<Bounds> bounds() const { return m_bounds; }
    bool usesCoordinates() const { return m_usesCoordinates; }

private:
    /// A west-to-east line of objects.
    struct Line {
        float y = 0;
        float front = -1; ///< Which way along y the fronts face.
    };
    struct Block {
        Bounds bounds;
        std::vector<Line> lines;

        void include(const Block& other);
    };
    struct Side {
        const char* key;
        int axis;
        bool after;
    };
    enum class Alignment : std::uint8_t { Low, Centre, High, Stretch };
    /// What an entry stands beside.
    struct Neighbour {
        Bounds bounds;
        Side side;
        Alignment alignment;
    };

    Block placeGrid(LayoutEntry& entry);
    Block placeRuns(LayoutEntry& entry, const Yaml& over, bool across) const;
    glm::vec2 southWestCorner(const Yaml& written, glm::vec2 size);
    std::optional<Neighbour> neighbourOf(const Yaml& written) const;
    Block blockOf(const Yaml& names) const;

    float m_usualGapMetres;
    std::map<std::string, Block> m_blocks;
    std::optional<Bounds> m_lastGrid;
    std::optional<Bounds> m_bounds;
    bool m_usesCoordinates = false;
};

/// A length no less than `leastMetres` and no longer than any site.
float readMetres(const Yaml& value, float leastMetres);
/// "[2 m, 30 ft]".
glm::vec2 readPoint(const Yaml& pair);
/// The `xAxis` that a map's `turn` gives.
glm::vec2 turnAxis(const Yaml& written);
float usualElevationMetres(Kind kind);

} // namespace rhodes
