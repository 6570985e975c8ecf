#pragma once

#include <glm/vec2.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace rhodes {

/// The lines of a floor plan, in its own units.
struct Drawing {
    std::vector<std::vector<glm::vec2>> lines; ///< From the south-west corner of them all.
    glm::vec2 size{0};
    std::optional<double> metresEach; ///< Of a unit: by the drawing's dimensions where it has any, else by its header.
    bool contradictsHeader = false;
};

/// The lines, polylines, arcs, circles and blocks of an ASCII DXF file's model space. Throws Error.
Drawing readDrawing(const std::filesystem::path& file);

} // namespace rhodes
