#include "twin/site/kind.h"

#include "twin/core/error.h"
#include "twin/core/text.h"

namespace rhodes {
namespace {

struct KindWords {
    std::string_view name;
    std::string_view noun;
    std::string_view plural;
};

constexpr std::array<KindWords, kindCount> kindWords{{
    {"site", "site", "sites"},
    {"building", "building", "buildings"},
    {"hall", "hall", "halls"},
    {"row", "row", "rows"},
    {"yard", "yard", "yards"},
    {"obstacle", "obstacle", "obstacles"},
    {"road", "road", "roads"},
    {"rack", "rack", "racks"},
    {"server", "server", "servers"},
    {"gpu", "GPU", "GPUs"},
    {"switch", "switch", "switches"},
    {"link", "link", "links"},
    {"tray", "cable tray", "cable trays"},
    {"manifold", "manifold", "manifolds"},
    {"cdu", "CDU", "CDUs"},
    {"pump", "pump", "pumps"},
    {"door", "rear door", "rear doors"},
    {"loop", "coolant loop", "coolant loops"},
    {"chiller", "chiller", "chillers"},
    {"cooler", "dry cooler", "dry coolers"},
    {"tower", "cooling tower", "cooling towers"},
    {"tank", "tank", "tanks"},
    {"grid", "grid connection", "grid connections"},
    {"switchgear", "switchgear bus", "switchgear buses"},
    {"breaker", "breaker", "breakers"},
    {"transformer", "transformer", "transformers"},
    {"ups", "UPS", "UPS units"},
    {"busway", "busway", "busways"},
    {"pdu", "PDU", "PDUs"},
    {"battery", "battery", "batteries"},
    {"generator", "generator", "generators"},
    {"solar", "solar array", "solar arrays"},
    {"wind", "wind turbine", "wind turbines"},
    {"job", "job", "jobs"},
}};

} // namespace

std::string_view kindName(Kind kind)
{
    return kindWords[std::size_t(kind)].name;
}

std::string_view kindNoun(Kind kind)
{
    return kindWords[std::size_t(kind)].noun;
}

std::string_view kindPlural(Kind kind)
{
    return kindWords[std::size_t(kind)].plural;
}

Kind parseKind(std::string_view name)
{
    const std::string wanted = lowered(name);
    for (const Kind kind : allKinds)
        if (kindName(kind) == wanted)
            return kind;
    std::vector<std::string> names;
    names.reserve(kindCount);
    for (const Kind kind : allKinds)
        names.emplace_back(kindName(kind));
    throw Error(unknownName("kind", name, names));
}

} // namespace rhodes
