#pragma once

#include "app/drawing/hud/sprites.h"

namespace rhodes {

/// What the overlay's colours mean, with those of stale, missing, down and degraded.
render::ImagePtr legendSprite(Sprites& sprites, const Frame& frame, MetricId overlay);

/// Names the source of a picture.
render::ImagePtr badgeSprite(Sprites& sprites, const std::string& badge, const std::string& caption);

/// "max", "mean", "total": how a value over many objects was made.
std::string_view rollUpWord(Aggregate aggregate);

} // namespace rhodes
