#include "app/drawing/hud/sprites.h"

#include "app/drawing/style.h"

#include <QImage>
#include <QPainter>

#include <glm/common.hpp>

namespace rhodes {

QColor toQColor(render::Colour colour)
{
    return {colour.red, colour.green, colour.blue};
}

render::Colour toColour(const QColor& colour)
{
    return render::rgb(colour.rgb());
}

QImage toQImage(const render::Image& picture)
{
    const auto* bytes = reinterpret_cast<const uchar*>(picture.pixels.data());
    return QImage(bytes, picture.size.x, picture.size.y, QImage::Format_RGBX8888).convertedTo(QImage::Format_RGB32);
}

QImage viewOf(const render::ImagePtr& sprite)
{
    return {reinterpret_cast<const uchar*>(sprite->pixels.data()), sprite->size.x, sprite->size.y,
            QImage::Format_RGBA8888_Premultiplied};
}

void Sprites::beginPicture(float pixelRatio)
{
    m_previous = std::exchange(m_current, {});
    if (std::exchange(m_pixelRatio, pixelRatio) != pixelRatio)
        m_previous.clear();
}

render::ImagePtr Sprites::get(const std::string& key, const std::function<QSizeF()>& measure,
                              const std::function<void(QPainter&, const QRectF&)>& paint)
{
    render::ImagePtr& kept = m_current[key];
    if (const auto earlier = m_previous.find(key); !kept && earlier != m_previous.end())
        kept = earlier->second;
    if (kept)
        return kept;

    const QSizeF logical = measure();
    auto image = std::make_shared<render::Image>();
    image->size = glm::max(glm::ivec2(pixels(logical.width()), pixels(logical.height())), 1);
    image->pixels.assign(std::size_t(image->size.x) * image->size.y, {0, 0, 0, 0});
    QImage canvas(&image->pixels.front().red, image->size.x, image->size.y, QImage::Format_RGBA8888_Premultiplied);
    canvas.setDevicePixelRatio(m_pixelRatio);
    QPainter painter(&canvas);
    painter.setRenderHint(QPainter::Antialiasing);
    paint(painter, QRectF({}, canvas.deviceIndependentSize()));
    kept = image;
    return kept;
}

void paintCard(QPainter& painter, const QRectF& box, const QColor& edge)
{
    painter.setPen(QPen(edge, 1));
    painter.setBrush(translucent(ink::base, 0.9F));
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

} // namespace rhodes
