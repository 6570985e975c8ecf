#include "render/passes/full_picture.h"

#include <spirv/develop.frag.h>
#include <spirv/occlusion.frag.h>
#include <spirv/screen.vert.h>

namespace rhodes::render {
namespace {

constexpr VkFormat opennessFormat = VK_FORMAT_R8_UNORM;
constexpr VkImageUsageFlags pictureUsage =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

constexpr Program occlusionProgram{
    .vertexShader = screenVert, .fragmentShader = occlusionFrag, .colour = opennessFormat};
constexpr Program developProgram{.vertexShader = screenVert, .fragmentShader = developFrag};

glm::ivec2 rowsOf(int slice, int slices, int height)
{
    return glm::ivec2(slice, slice + 1) * height / slices;
}

} // namespace

Picture::Picture(const Gpu& gpu, glm::ivec2 size)
    : colour(gpu, size, colourFormat, pictureUsage), depth(gpu, size, depthFormat, pictureUsage)
{
}

FullPicture::FullPicture(Painter& painter, SurfacePass& surfaces, glm::ivec2 size, int slices)
    : m_painter(painter), m_surfaces(surfaces), m_slices(slices),
      m_shadowMap(painter.gpu(), glm::ivec2(shadowMapTexels), depthFormat, VK_IMAGE_USAGE_SAMPLED_BIT),
      m_sampledColour(painter.gpu(), size, colourFormat, 0, fullSamples),
      m_sampledDepth(painter.gpu(), size, depthFormat, 0, fullSamples), m_resolved(painter.gpu(), size),
      m_openness(painter.gpu(), (size + 1) / 2, opennessFormat, VK_IMAGE_USAGE_SAMPLED_BIT)
{
}

void FullPicture::start(Shot shot)
{
    m_shot = std::move(shot);
    m_steps.clear();
    addShadowSteps();
    addSurfaceSteps();
    addOcclusionSteps();
    addLastStep();
}

void FullPicture::restart(FramePtr frame, MetricId overlay, std::vector<Instance> instances)
{
    m_shot->view.frame = std::move(frame);
    m_shot->view.overlay = overlay;
    if (!std::ranges::equal(instances, m_shot->instances, &Instance::showsSameAs))
        addSurfaceSteps();
    m_shot->instances = std::move(instances);
    addLastStep();
}

void FullPicture::step(Picture& picture)
{
    m_painter.run(m_shot->optics, [&](VkCommandBuffer commands) { m_steps.front()(commands, picture); });
    m_steps.pop_front();
}

void FullPicture::addShadowSteps()
{
    const int parts = (m_slices + 3) / 4;
    for (int part = 0; part < parts; ++part) {
        m_steps.emplace_back([=, this](VkCommandBuffer commands, Picture&) {
            paint(commands,
                  {.depth = m_shadowMap.forDrawing(commands), .size = m_shadowMap.size(), .clearsDepth = part == 0},
                  [&] { m_surfaces.drawShadows(commands, *m_shot, part, parts); });
            m_shadowMap.forReading(commands);
        });
    }
}

void FullPicture::addSurfaceSteps()
{
    const glm::ivec2 size = m_sampledColour.size();
    m_steps.emplace_back([=, this](VkCommandBuffer commands, Picture&) {
        paint(commands,
              {.colour = m_sampledColour.forDrawing(commands),
               .depth = m_sampledDepth.forDrawing(commands),
               .size = size,
               .clearColour = glm::vec4(m_shot->optics.haze, 0),
               .clearsDepth = true},
              {});
    });
    const int bands = std::min(m_slices, size.y);
    for (int band = 0; band < bands; ++band) {
        m_steps.emplace_back([=, this](VkCommandBuffer commands, Picture&) {
            const glm::ivec2 rows = rowsOf(band, bands, size.y);
            paint(commands, {m_sampledColour.forDrawing(commands), m_sampledDepth.forDrawing(commands), size, rows},
                  [&] { m_surfaces.drawFull(commands, *m_shot, rows, m_shadowMap); });
        });
    }
    m_steps.emplace_back([=, this](VkCommandBuffer commands, Picture&) {
        paint(commands,
              {.colour = m_sampledColour.forDrawing(commands),
               .size = size,
               .resolvedColour = m_resolved.colour.forDrawing(commands)},
              {});
    });
}

void FullPicture::addOcclusionSteps()
{
    m_steps.emplace_back([this](VkCommandBuffer commands, Picture&) {
        paint(commands,
              {.depth = m_sampledDepth.forDrawing(commands),
               .size = m_sampledDepth.size(),
               .resolvedDepth = m_resolved.depth.forDrawing(commands)},
              {});
    });
    const glm::ivec2 size = m_openness.size();
    const int bands = std::min((m_slices + 5) / 6, size.y);
    for (int band = 0; band < bands; ++band) {
        m_steps.emplace_back([=, this](VkCommandBuffer commands, Picture&) {
            const Inputs inputs{.exact = m_resolved.depth.forReading(commands)};
            paint(commands,
                  {.colour = m_openness.forDrawing(commands), .size = size, .rows = rowsOf(band, bands, size.y)}, [&] {
                      m_painter.use(commands, occlusionProgram, inputs);
                      vkCmdDraw(commands, 3, 1, 0, 0);
                  });
        });
    }
}

void FullPicture::addLastStep()
{
    m_steps.emplace_back([this](VkCommandBuffer commands, Picture& picture) {
        const Inputs inputs{.exact = m_resolved.colour.forReading(commands), .smooth = m_openness.forReading(commands)};
        paint(commands, {.colour = picture.colour.forDrawing(commands), .size = picture.colour.size()}, [&] {
            m_painter.use(commands, developProgram, inputs);
            vkCmdDraw(commands, 3, 1, 0, 0);
        });
        picture.depth.use(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        m_resolved.depth.copyTo(commands, picture.depth.image());
    });
}

} // namespace rhodes::render
