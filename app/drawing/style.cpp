#include "app/drawing/style.h"

#include <QPainter>

namespace rhodes {

QColor translucent(QColor colour, float opacity)
{
    colour.setAlphaF(opacity);
    return colour;
}

QFont regularFont(int pixels)
{
    QFont font(QStringLiteral("Inter"));
    font.setPixelSize(pixels);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

QFont boldFont(int pixels)
{
    QFont font = regularFont(pixels);
    font.setWeight(QFont::DemiBold);
    return font;
}

Severity severityOf(Health health)
{
    if (health == Health::Ok)
        return Severity::Info;
    return health == Health::Down ? Severity::Critical : Severity::Warning;
}

QColor colourOf(Severity severity)
{
    if (severity == Severity::Info)
        return ink::muted;
    return severity == Severity::Critical ? ink::critical : ink::warning;
}

void paintMark(QPainter& painter, const QRectF& box, Severity severity)
{
    // The shapes are laid out on a square of 16.
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.topLeft());
    painter.scale(box.width() / 16, box.height() / 16);
    painter.setPen(QPen(colourOf(severity), 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(colourOf(severity));
    if (severity == Severity::Info) {
        painter.drawPolygon(QPolygonF({{4, 2.5}, {12.5, 2.5}, {10.5, 5.5}, {12.5, 8.5}, {4, 8.5}}));
        painter.drawLine(QLineF(4, 2.5, 4, 14));
    } else {
        const bool critical = severity == Severity::Critical;
        painter.drawPolygon(critical ? QPolygonF({{8, 0.7}, {15.3, 8}, {8, 15.3}, {0.7, 8}})
                                     : QPolygonF({{8, 1.2}, {15.2, 14.2}, {0.8, 14.2}}));
        painter.setPen(ink::base);
        painter.setFont(boldFont(10));
        painter.drawText(QRectF(0, critical ? 0 : 2, 16, 16), Qt::AlignCenter, critical ? "1" : "2");
    }
    painter.restore();
}

} // namespace rhodes
