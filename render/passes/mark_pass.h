#pragma once

#include "render/passes/painter.h"

namespace rhodes::render {

/// Lays a view's outlines, traces and sprites over its picture.
class MarkPass {
public:
    explicit MarkPass(Painter& painter);

    /// `depth` is the picture's, ready for reading.
    void draw(VkCommandBuffer commands, const View& view, const Texture& depth);

private:
    void drawStrokes(VkCommandBuffer commands, const View& view, const Texture& depth);
    void drawSprites(VkCommandBuffer commands, const View& view);

    Painter& m_painter;
    Buffer m_strokes;
    Buffer m_sprites;
    Buffer m_texels;
};

} // namespace rhodes::render
