#pragma once

#include "render/view.h"

#include <QColor>
#include <QRect>

#include <functional>
#include <unordered_map>

class QImage;
class QPainter;

namespace rhodes {

QColor toQColor(render::Colour colour);
render::Colour toColour(const QColor& colour);
/// Of a whole picture, which is opaque.
QImage toQImage(const render::Image& picture);
/// A sprite's own pixels, for as long as the sprite lives.
QImage viewOf(const render::ImagePtr& sprite);

/// Small images painted with Qt at the display's own density, and kept while pictures go on using them.
class Sprites {
public:
    /// Forgets those that the picture before did not use.
    void beginPicture(float pixelRatio);
    float pixelRatio() const { return m_pixelRatio; }
    /// From logical to device pixels.
    int pixels(double logical) const { return qRound(logical * m_pixelRatio); }

    /// `key` must cover all that the image depends on. `measure` and `paint` work in logical pixels.
    render::ImagePtr get(const std::string& key, const std::function<QSizeF()>& measure,
                         const std::function<void(QPainter&, const QRectF&)>& paint);

private:
    float m_pixelRatio = 0;
    std::unordered_map<std::string, render::ImagePtr> m_current;
    std::unordered_map<std::string, render::ImagePtr> m_previous;
};

/// The dark rounded ground that all text over the scene stands on.
void paintCard(QPainter& painter, const QRectF& box, const QColor& edge);

inline QSize sizeOf(const render::ImagePtr& image)
{
    return {image->size.x, image->size.y};
}

} // namespace rhodes
