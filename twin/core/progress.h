#pragma once

#include "twin/core/error.h"

#include <functional>
#include <stop_token>

namespace rhodes {

class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// How long work tells its caller how far it is, and learns that it should stop.
struct Progress {
    std::function<void(double fraction)> onAdvance;
    std::stop_token stop;

    /// For work that is all or nothing: throws Cancelled once a stop was requested.
    void advance(double fraction) const
    {
        if (stop.stop_requested())
            throw Cancelled();
        if (onAdvance)
            onAdvance(fraction);
    }

    /// For a share of the work. It must not outlive this.
    Progress part(double from, double to) const
    {
        return {[this, from, to](double fraction) { advance(from + (to - from) * fraction); }, stop};
    }
};

} // namespace rhodes
