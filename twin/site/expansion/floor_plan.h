#pragma once

#include "twin/site/expansion/layout.h"

namespace rhodes {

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

    Block placeGrid(LayoutEntry& entry);
    Block placeRuns(LayoutEntry& entry, const Yaml& over, bool across) const;
    glm::vec2 southWestCorner(const Yaml& written, glm::vec2 size);
    Block blockOf(const Yaml& names) const;

    float m_usualGapMetres;
    std::map<std::string, Block> m_blocks;
    std::optional<Bounds> m_lastGrid;
    std::optional<Bounds> m_bounds;
    bool m_usesCoordinates = false;
};

/// A length no less than `leastMetres` and no longer than any site.
float readMetres(const Yaml& value, float leastMetres);

} // namespace rhodes
