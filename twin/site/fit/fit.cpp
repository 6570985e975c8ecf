#include "twin/site/fit/fit.h"

#include "twin/core/units.h"
#include "twin/site/fit/rules.h"

#include <algorithm>

namespace rhodes {

double fit::roomFigure(const Site& site, ObjectId object, std::string_view key)
{
    for (ObjectId room = object; room != rootObject; room = site.parent(room)) {
        const auto& stated = site.type(room).figures;
        if (const auto figure = std::ranges::find(stated, key, &Figure::key); figure != stated.end())
            return figure->number;
    }
    return site.type(rootObject).number(key);
}

std::string fit::inWords(double value, std::string_view unit)
{
    return formatQuantity(value, unit).joined();
}

std::vector<Violation> physicalViolations(const SitePtr& site)
{
    std::vector<Violation> found;
    fit::checkPorts(*site, found);
    fit::checkOversubscription(*site, found);
    if (!site->data().provisional || site->data().isDrawn) {
        fit::checkFloorPlan(*site, found);
        fit::checkRacks(*site, found);
        fit::checkReach(site, found);
    }
    std::ranges::stable_sort(found, {}, &Violation::object);
    return found;
}

} // namespace rhodes
