#include "render/passes/mark_pass.h"

#include "render/passes/strokes.h"

#include <spirv/sprite.frag.h>
#include <spirv/sprite.vert.h>
#include <spirv/stroke.frag.h>
#include <spirv/stroke.vert.h>

namespace rhodes::render {
namespace {

struct PlacedSprite {
    glm::ivec4 area;
    int firstTexel;
};

constexpr std::array<VkVertexInputBindingDescription, 1> strokeStream{
    {{0, sizeof(Stroke), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 4> strokeAttributes{{
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Stroke, from)},
    {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Stroke, to)},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(Stroke, colour)},
    {3, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Stroke, style)},
}};
constexpr Program strokeProgram{.vertexShader = strokeVert,
                                .fragmentShader = strokeFrag,
                                .streams = strokeStream,
                                .attributes = strokeAttributes,
                                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                .blends = true};

constexpr std::array<VkVertexInputBindingDescription, 1> spriteStream{
    {{0, sizeof(PlacedSprite), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 2> spriteAttributes{{
    {0, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(PlacedSprite, area)},
    {1, 0, VK_FORMAT_R32_SINT, offsetof(PlacedSprite, firstTexel)},
}};
constexpr Program spriteProgram{.vertexShader = spriteVert,
                                .fragmentShader = spriteFrag,
                                .streams = spriteStream,
                                .attributes = spriteAttributes,
                                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                .blends = true};

} // namespace

MarkPass::MarkPass(Painter& painter)
    : m_painter(painter), m_strokes(painter.gpu(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
      m_sprites(painter.gpu(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
      m_texels(painter.gpu(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
{
}

void MarkPass::draw(VkCommandBuffer commands, const View& view, const Texture& depth)
{
    drawStrokes(commands, view, depth);
    drawSprites(commands, view);
}

void MarkPass::drawStrokes(VkCommandBuffer commands, const View& view, const Texture& depth)
{
    const std::vector<Stroke> strokes = strokesOf(view);
    if (strokes.empty())
        return;
    m_strokes.assign(strokes);
    m_painter.use(commands, strokeProgram, {.exact = &depth});
    bindStream(commands, 0, m_strokes);
    vkCmdDraw(commands, 4, std::uint32_t(strokes.size()), 0, 0);
}

void MarkPass::drawSprites(VkCommandBuffer commands, const View& view)
{
    std::vector<PlacedSprite> placed;
    std::vector<Colour> texels;
    std::map<const Image*, int> firstTexels;
    for (const auto& [image, topLeft] : view.sprites) {
        const auto [entry, isNew] = firstTexels.try_emplace(image.get(), int(texels.size()));
        if (isNew)
            texels.insert(texels.end(), image->pixels.begin(), image->pixels.end());
        placed.push_back({{topLeft, image->size}, entry->second});
    }
    if (placed.empty())
        return;
    m_sprites.assign(placed);
    m_texels.assign(texels);
    m_painter.use(commands, spriteProgram, {.storage = &m_texels});
    bindStream(commands, 0, m_sprites);
    vkCmdDraw(commands, 4, std::uint32_t(placed.size()), 0, 0);
}

} // namespace rhodes::render
