#pragma once

#include "render/passes/surface_pass.h"

#include <deque>

namespace rhodes::render {

/// The scene as drawn, without what is laid over it.
struct Picture {
    Picture(const Gpu& gpu, glm::ivec2 size);

    Texture colour;
    Texture depth;
};

/// Makes full pictures of one size in short steps: shadows, anti-aliased bands of rows, and ambient
/// occlusion. It keeps the light, so that new state seen from the same place takes fewer steps.
class FullPicture {
public:
    /// `slices` is how finely each pass is cut.
    FullPicture(Painter& painter, SurfacePass& surfaces, glm::ivec2 size, int slices);

    void start(Shot shot);
    /// For the same viewpoint as the last shot, which must be finished.
    void restart(FramePtr frame, MetricId overlay, std::vector<Instance> instances);
    const std::optional<Shot>& shot() const { return m_shot; }
    bool isFinished() const { return m_steps.empty(); }
    /// The last step writes the picture.
    void step(Picture& picture);

private:
    using Step = std::function<void(VkCommandBuffer, Picture&)>;

    void addShadowSteps();
    void addSurfaceSteps();
    void addOcclusionSteps();
    void addLastStep();

    Painter& m_painter;
    SurfacePass& m_surfaces;
    int m_slices;
    Texture m_shadowMap;
    Texture m_sampledColour;
    Texture m_sampledDepth;
    Picture m_resolved;
    Texture m_openness;
    std::optional<Shot> m_shot;
    std::deque<Step> m_steps;
};

} // namespace rhodes::render
