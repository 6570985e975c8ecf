#pragma once

#include "twin/core/time.h"

#include <filesystem>

namespace rhodes::test {

/// A measured recording of the demo site, 600 s long, with a sample every 10 s from `start`.
/// - GPU number n of the site, from 0, is at 50 + n/100 °C; those of the first server warm by 1 K a sample from 300 s.
/// - The last GPU reads 95 °C at 100 s only. The second server's GPUs fall silent after 200 s.
/// - At 300 s the first pump fails, and because of it the first server is down from 400 s to 500 s.
struct Incident {
    static constexpr Time start = std::chrono::sys_days(std::chrono::year(2025) / 3 / 14) + std::chrono::hours(14);
    static constexpr auto rack = "building/hall-1/array-1/rack-1";
    static constexpr auto pump = "building/hall-1/array-1/rack-1/cdu/pump-1";
    static constexpr auto server = "building/hall-1/array-1/rack-1/server-1";
    /// Would be markup if it were not kept as text.
    static constexpr auto pumpText = "<b>seized</b> & smoking";

    static Time at(int seconds) { return start + std::chrono::seconds(seconds); }
    static void write(const std::filesystem::path& file);
};

} // namespace rhodes::test
