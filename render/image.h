#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace rhodes::render {

/// An sRGB colour, premultiplied by its alpha.
struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    friend bool operator==(Colour, Colour) = default;
};

/// From 0xRRGGBB.
constexpr Colour rgb(std::uint32_t hex)
{
    return {std::uint8_t(hex >> 16U), std::uint8_t(hex >> 8U), std::uint8_t(hex)};
}

/// Rows run from the top without padding, as in QImage::Format_RGBA8888_Premultiplied.
struct Image {
    glm::ivec2 size{0};
    std::vector<Colour> pixels;

    Colour at(glm::ivec2 pixel) const { return pixels[std::size_t(pixel.y) * size.x + pixel.x]; }
};
using ImagePtr = std::shared_ptr<const Image>;

} // namespace rhodes::render
