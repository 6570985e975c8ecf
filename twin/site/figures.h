#pragma once

#include "twin/site/equipment_type.h"

namespace rhodes {

class Yaml;

/// "700 W (reported)" taken apart.
struct MarkedText {
    std::string text;
    Basis basis = Basis::Assumed;
};
MarkedText readMarked(const Yaml& value);

/// Throws InputError where the value does not suit the schema.
Figure readFigure(const Yaml& value, const FigureSchema& schema);

/// The silhouettes that a kind can be drawn with, the usual one first; none where it has only one.
std::vector<std::string> shapesOf(Kind kind);

} // namespace rhodes
