#include "render/renderer.h"

#include "render/passes/full_picture.h"
#include "render/passes/mark_pass.h"

namespace rhodes::render {
namespace {

/// A software device takes about this many pixels of a full picture in one step.
constexpr int pixelsPerSlice = 130'000;

bool hasSameViewpoint(const View& a, const View& b)
{
    return std::tie(a.scene, a.camera, a.size, a.pixelRatio, a.layers, a.isolated) ==
           std::tie(b.scene, b.camera, b.size, b.pixelRatio, b.layers, b.isolated);
}

bool hasSameState(const View& a, const View& b)
{
    return a.scene == b.scene && a.frame == b.frame && a.overlay == b.overlay;
}

bool hasSameMarks(const View& a, const View& b)
{
    return std::tie(a.selected, a.hovered, a.traces, a.sprites) == std::tie(b.selected, b.hovered, b.traces, b.sprites);
}

} // namespace

class Renderer::Work {
public:
    explicit Work(const Device& device)
        : m_isSoftware(device.isSoftware()), m_painter(device.gpu()), m_surfaces(m_painter), m_marks(m_painter)
    {
    }

    bool advance(View view, Target& target, bool mayTakeSteps)
    {
        view.size = target.resize(view.size);
        if (view.size.x <= 0 || view.size.y <= 0)
            return true;
        if (!m_picture || m_picture->colour.size() != view.size) {
            m_full.reset();
            m_pictured = {};
            m_picture.emplace(m_painter.gpu(), view.size);
        }

        const bool isStepping = mayTakeSteps && m_isSoftware;
        const bool isElsewhere = !hasSameViewpoint(m_pictured, view) || m_pictured.overlay != view.overlay;
        while (!isPictured(view)) {
            if (view.finish == Finish::Fast || (isElsewhere && isStepping))
                drawFast(view);
            else
                stepFull(view);
            if (isStepping)
                break;
        }
        const bool isFinished = isPictured(view);
        if (!isFinished && m_isPresented && hasSameMarks(m_presented, view))
            return false;
        return present(view, target) && isFinished;
    }

private:
    bool isPictured(const View& view) const
    {
        return hasSameViewpoint(m_pictured, view) && hasSameState(m_pictured, view) && m_pictured.finish >= view.finish;
    }

    const Tints& tintsFor(const View& view)
    {
        if (!m_tints || !hasSameState(m_tinted, view)) {
            m_tints.emplace(view);
            m_tinted = {.scene = view.scene, .frame = view.frame, .overlay = view.overlay};
        }
        return *m_tints;
    }

    void notePicture(const Shot& shot)
    {
        m_pictured = shot.view;
        m_optics = shot.optics;
        m_isPresented = false;
    }

    void drawFast(View view)
    {
        view.finish = Finish::Fast;
        const Shot shot(view, tintsFor(view));
        m_painter.run(shot.optics, [&](VkCommandBuffer commands) {
            paint(commands,
                  {.colour = m_picture->colour.forDrawing(commands),
                   .depth = m_picture->depth.forDrawing(commands),
                   .size = view.size,
                   .clearsDepth = true},
                  [&] { m_surfaces.drawFast(commands, shot); });
        });
        notePicture(shot);
        m_isFullOvertaken = true;
    }

    /// A picture under way is finished with the frame that it began with, so that one arrives however
    /// quickly frames do.
    void stepFull(const View& view)
    {
        if (!m_full)
            m_full.emplace(m_painter, m_surfaces, view.size,
                           m_isSoftware ? view.size.x * view.size.y / pixelsPerSlice + 1 : 1);
        const std::optional<Shot>& shot = m_full->shot();
        if (!shot || !hasSameViewpoint(shot->view, view) || (m_isFullOvertaken && !m_full->isFinished()))
            m_full->start(Shot(view, tintsFor(view)));
        else if (m_full->isFinished())
            m_full->restart(view.frame, view.overlay, tintsFor(view).apply(shot->list.items));
        m_isFullOvertaken = false;
        m_full->step(*m_picture);
        if (m_full->isFinished())
            notePicture(*shot);
    }

    bool present(const View& view, Target& target)
    {
        const std::optional<Target::Canvas> canvas = target.acquire();
        if (!canvas)
            return false;
        m_painter.run(m_optics, [&](VkCommandBuffer commands) {
            const auto change = [&](VkImageLayout from, VkImageLayout to) {
                changeLayout(commands, canvas->image, colourFormat, from, to);
            };
            change(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
            m_picture->colour.copyTo(commands, canvas->image);
            change(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
            const Texture& depth = *m_picture->depth.forReading(commands);
            paint(commands, {.colour = canvas->view, .size = view.size}, [&] { m_marks.draw(commands, view, depth); });
            change(VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, canvas->finalLayout);
        });
        target.present();
        m_presented = view;
        m_isPresented = true;
        return true;
    }

    bool m_isSoftware;
    Painter m_painter;
    SurfacePass m_surfaces;
    MarkPass m_marks;

    std::optional<Tints> m_tints;
    View m_tinted;

    std::optional<Picture> m_picture;
    View m_pictured;
    Optics m_optics;

    std::optional<FullPicture> m_full;
    bool m_isFullOvertaken = false; ///< A fast picture of newer state has been shown since it began.

    View m_presented;
    bool m_isPresented = false;
};

Renderer::Renderer(const Device& device) : m_work(std::make_unique<Work>(device))
{
}

Renderer::~Renderer() = default;

void Renderer::draw(const View& view, Target& target)
{
    while (!m_work->advance(view, target, false)) {
    }
}

bool Renderer::advance(const View& view, Target& target)
{
    return m_work->advance(view, target, true);
}

} // namespace rhodes::render
