#pragma once

namespace rhodes::sim {

/// The power that a load takes over a substep.
struct Draw {
    double meanW = 0;
    double peakW = 0;
    double ceilingW = 0;  ///< What it would take with every job computing and nothing capped.
    double flexibleW = 0; ///< How much of the ceiling capping can remove.

    void addSteady(double watts)
    {
        meanW += watts;
        peakW += watts;
        ceilingW += watts;
    }
    void add(const Draw& other, double share)
    {
        meanW += other.meanW * share;
        peakW += other.peakW * share;
        ceilingW += other.ceilingW * share;
        flexibleW += other.flexibleW * share;
    }
    /// The level between the peaks, where these take `highShare` of the time.
    double troughW(double highShare) const
    {
        const double lowW = highShare < 0.999 ? (meanW - highShare * peakW) / (1 - highShare) : meanW;
        return lowW > 0 ? lowW : 0;
    }
    /// The share of the time at the peak that gives the mean, with the trough as above.
    double peakShare(double highShare) const
    {
        const double lowW = troughW(highShare);
        return peakW > lowW ? (meanW - lowW) / (peakW - lowW) : 0;
    }
};

} // namespace rhodes::sim
