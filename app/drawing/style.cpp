#include "app/drawing/style.h"

#include "twin/alarms/alarm.h"

#include <QPainter>

namespace rhodes {
namespace {

/// The shapes are laid out on a square of 16.
void beginMark(QPainter& painter, const QRectF& box, const QColor& colour)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.topLeft());
    painter.scale(box.width() / 16, box.height() / 16);
    painter.setPen(QPen(colour, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(colour);
}

} // namespace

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
    const auto priority = priorityOf(severity);
    return priority ? colourOf(*priority) : ink::muted;
}

QColor colourOf(Priority priority)
{
    return std::array{ink::critical, ink::warning, ink::caution, ink::dataQuality}[std::size_t(priority) - 1];
}

std::optional<Priority> priorityOf(Severity severity)
{
    if (severity == Severity::Info)
        return {};
    return severity == Severity::Critical ? Priority::Urgent : Priority::High;
}

void paintMark(QPainter& painter, const QRectF& box, Severity severity)
{
    if (const auto priority = priorityOf(severity)) {
        paintMark(painter, box, *priority);
        return;
    }
    beginMark(painter, box, colourOf(severity));
    painter.drawPolygon(QPolygonF({{4, 2.5}, {12.5, 2.5}, {10.5, 5.5}, {12.5, 8.5}, {4, 8.5}}));
    painter.drawLine(QLineF(4, 2.5, 4, 14));
    painter.restore();
}

void paintMark(QPainter& painter, const QRectF& box, Priority priority)
{
    beginMark(painter, box, colourOf(priority));
    if (priority == Priority::Urgent)
        painter.drawPolygon(QPolygonF({{8, 0.7}, {15.3, 8}, {8, 15.3}, {0.7, 8}}));
    else if (priority == Priority::High)
        painter.drawPolygon(QPolygonF({{8, 1.2}, {15.2, 14.2}, {0.8, 14.2}}));
    else if (priority == Priority::Low)
        painter.drawRect(QRectF(2.2, 2.2, 11.6, 11.6));
    else
        painter.drawEllipse(QPointF(8, 8), 6.4, 6.4);
    painter.setPen(ink::base);
    painter.setFont(boldFont(10));
    painter.drawText(QRectF(0, priority == Priority::High ? 2 : 0, 16, 16), Qt::AlignCenter,
                     QString::number(int(priority)));
    painter.restore();
}

} // namespace rhodes
