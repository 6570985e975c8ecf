#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

namespace rhodes::storage {

/// A value as a tile holds it: a two's complement integer, or the bits of a double.
using Code = std::uint64_t;

/// Bit for bit, with all missing values alike.
inline bool isSameValue(double a, double b)
{
    return std::bit_cast<Code>(a) == std::bit_cast<Code>(b) || (std::isnan(a) && std::isnan(b));
}

/// How codes stand for values: code × multiplier ÷ divisor. The division makes 0.1 × 3 come out as 0.3.
struct Scale {
    double multiplier = 0; ///< 0 where the codes are the bits of doubles.
    double divisor = 1;

    /// Rounds to multiples of the resolution.
    static Scale ofResolution(double resolution);
    /// Gives back each of these values bit for bit.
    static Scale exactFor(std::span<const double> values);

    /// A value of 2^51 steps or more becomes missing.
    void toCodes(std::span<const double> values, Code* codes) const;
    void toValues(std::span<const Code> codes, double* values) const;
};

} // namespace rhodes::storage
