#include "twin/recording/tiles/scale.h"

#include "twin/core/vectorised.h"
#include "twin/state/column.h"

#include <bit>
#include <cstring>
#include <numeric>

namespace rhodes::storage {
namespace {

constexpr Code missingCode = Code(1) << 63;
constexpr double mostSteps = 0x1p51;
constexpr double finestDivisor = 1e15;

// Adding this leaves a number's nearest integer in the low bits of the sum. Unlike a cast between
// doubles and 64-bit integers, that has vector instructions on every processor.
constexpr double integerShift = 0x1.8p52;
constexpr Code integerShiftBits = std::bit_cast<Code>(integerShift);

bool isExactOver(double value, double divisor)
{
    const double steps = (value * divisor + integerShift) - integerShift;
    return std::abs(steps) < mostSteps && isSameValue(steps / divisor, value);
}

RHODES_VECTORISED void quantise(std::span<const double> values, double stepsPerUnit, Code* codes)
{
    for (std::size_t index = 0; index < values.size(); ++index) {
        const double steps = values[index] * stepsPerUnit;
        const Code code = std::bit_cast<Code>(steps + integerShift) - integerShiftBits;
        const Code fits = -Code(std::abs(steps) < mostSteps);
        codes[index] = (code & fits) | (missingCode & ~fits);
    }
}

RHODES_VECTORISED void dequantise(std::span<const Code> codes, double multiplier, double divisor, double* values)
{
    for (std::size_t index = 0; index < codes.size(); ++index) {
        const double steps = std::bit_cast<double>(codes[index] + integerShiftBits) - integerShift;
        const Code missing = -Code(codes[index] == missingCode);
        const Code value = std::bit_cast<Code>(steps * multiplier / divisor);
        values[index] = std::bit_cast<double>((value & ~missing) | (std::bit_cast<Code>(missingValue) & missing));
    }
}

} // namespace

Scale Scale::ofResolution(double resolution)
{
    const Scale decimal = exactFor({&resolution, 1});
    return decimal.multiplier != 0 ? decimal : Scale{.multiplier = resolution};
}

Scale Scale::exactFor(std::span<const double> values)
{
    double divisor = 1;
    for (const double value : values) {
        while (!std::isnan(value) && !isExactOver(value, divisor)) {
            divisor *= 10;
            if (divisor > finestDivisor)
                return {};
        }
    }
    std::int64_t commonFactor = 0;
    for (const double value : values) {
        if (std::isnan(value))
            continue;
        // A divisor that a later value needed can make an earlier one too many steps.
        if (!isExactOver(value, divisor))
            return {};
        if (commonFactor != 1)
            commonFactor = std::gcd(commonFactor, std::llround(value * divisor));
    }
    return {double(std::max<std::int64_t>(commonFactor, 1)), divisor};
}

void Scale::toCodes(std::span<const double> values, Code* codes) const
{
    if (multiplier == 0)
        std::memcpy(codes, values.data(), values.size_bytes());
    else
        quantise(values, divisor / multiplier, codes);
}

void Scale::toValues(std::span<const Code> codes, double* values) const
{
    if (multiplier == 0)
        std::memcpy(values, codes.data(), codes.size_bytes());
    else
        dequantise(codes, multiplier, divisor, values);
}

} // namespace rhodes::storage
