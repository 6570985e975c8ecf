#pragma once

#include "app/window/companions/diagram.h"
#include "render/overlay.h"

namespace rhodes {

/// The front of the selected rack, unit by unit, in the overlay's colours.
class RackElevation : public Diagram {
    Q_OBJECT
public:
    using Diagram::Diagram;

    std::optional<ObjectId> chooseRack() const;
    /// From 1.
    int unitAt(ObjectId rack, QPointF position) const;

private:
    void refresh() override;
    void paintDiagram(QPainter& painter) override;
    void paintUnitNumbers(QPainter& painter, const QRectF& front, float lowestMetres, double pixelsPerMetre) const;
    void paintDevice(QPainter& painter, const QRectF& box, ObjectId device, const render::Overlay& overlay);
    /// GPUs and pumps, side by side.
    void paintCells(QPainter& painter, const QRectF& box, ObjectId device, const render::Overlay& overlay);
    void paintTallDevice(QPainter& painter, const QRectF& box, ObjectId device);
    QBrush brushFor(ObjectId object, const render::Overlay& overlay) const;
    QPen edgeFor(ObjectId object, const QPen& usual) const;

    std::optional<ObjectKey> m_rack;
};

} // namespace rhodes
