#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rhodes {

/// What an object is. Files store a kind by its name, so the order here is free to change.
enum class Kind : std::uint8_t {
    // Places
    Site,
    Building,
    Hall,
    Row,
    Yard,     ///< An outdoor pad that groups plant.
    Obstacle, ///< A column, or ground that must stay clear.
    Road,
    // Computing and fabric
    Rack,
    Server,
    Gpu,
    Switch,
    Link,
    Tray,
    // Cooling
    Manifold,
    Cdu,
    Pump,
    Door, ///< A rear-door heat exchanger.
    Loop, ///< The mains of a facility loop, with their water.
    Chiller,
    Cooler, ///< A dry cooler, or outside-air plant.
    Tower,
    Tank,
    // Power
    Grid,
    Switchgear, ///< A bus that sources share and feeders leave.
    Breaker,
    Transformer,
    Ups,
    Busway,
    Pdu,
    Battery,
    Generator,
    Solar,
    Wind,
    // Outside the tree
    Job,
};

inline constexpr std::size_t kindCount = std::size_t(Kind::Job) + 1;

inline constexpr std::array<Kind, kindCount> allKinds = [] {
    std::array<Kind, kindCount> kinds{};
    for (std::size_t index = 0; index < kindCount; ++index)
        kinds[index] = Kind(index);
    return kinds;
}();

template <typename Value>
struct PerKind {
    std::array<Value, kindCount> values{};

    Value& operator[](Kind kind) { return values[std::size_t(kind)]; }
    const Value& operator[](Kind kind) const { return values[std::size_t(kind)]; }
};

/// A floor or an area, on which other things stand.
constexpr bool isPlace(Kind kind)
{
    return kind <= Kind::Yard;
}

/// Runs join others of their kind, and pass through walls.
constexpr bool isRun(Kind kind)
{
    return kind == Kind::Tray || kind == Kind::Loop || kind == Kind::Busway || kind == Kind::Road;
}

/// As in files and on the command line: "gpu".
std::string_view kindName(Kind kind);
/// For sentences: "GPU", "GPUs".
std::string_view kindNoun(Kind kind);
std::string_view kindPlural(Kind kind);
/// Throws Error, naming the nearest kind.
Kind parseKind(std::string_view name);

} // namespace rhodes
