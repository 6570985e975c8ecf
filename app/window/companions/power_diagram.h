#pragma once

#include "app/window/companions/diagram.h"
#include "app/workspace/relations.h"

namespace rhodes {

/// The one-line diagram around the selection: all that feeds it, from the sources down, and then the
/// loads on its bus, each with its power and its share of its rating.
class PowerDiagram : public Diagram {
    Q_OBJECT
public:
    using Diagram::Diagram;

private:
    struct Card {
        Relatives relatives;
        int level = 0; ///< From the top.
        int place = 0;
        int placeCount = 1;
    };
    struct Wire {
        std::size_t from = 0;
        std::size_t to = 0;
        bool standby = false;
    };

    void refresh() override;
    void paintDiagram(QPainter& painter) override;
    std::optional<ObjectId> chooseFocus() const;
    void layOut(ObjectId focus);
    void addWires();
    QRectF boxOf(const Card& card) const;
    QRectF loadBox(std::size_t load) const;
    QPen wirePen(const Relatives& from, const Relatives& to, bool standby) const;
    void paintCard(QPainter& painter, const QRectF& box, const Relatives& relatives);

    SitePtr m_site;
    std::optional<ObjectId> m_laidOutFor;
    std::vector<Card> m_cards; ///< The focus is the last.
    std::vector<Wire> m_wires;
    std::vector<Relatives> m_loads;
};

} // namespace rhodes
