#pragma once

#include "twin/planning/floor.h"
#include "twin/simulator/capacity.h"

namespace rhodes {

/// A free place at the end of a line of racks, which would share its neighbour's feeds.
struct Vacancy {
    Box box; ///< In site coordinates.
    ObjectId neighbour;
};

struct RoomFound {
    std::vector<Vacancy> vacancies;
    std::string verdict; ///< How many fit, and what runs out first.
};

/// Where up to `count` more racks like `example` fit, by floor space, power and cooling. The report needs its frame.
RoomFound findRoom(const Site& site, const CapacityReport& report, ObjectId example, std::size_t count);

} // namespace rhodes
