#include "render/shapes/shapes.h"

namespace rhodes::render {
namespace {

Surface pipeSurface(Colour colour, bool isSunken)
{
    return isSunken ? tiled(mixed(hue::floor, colour, 0.5F), Paint::Sunken) : body({colour});
}

/// Threaded rods up towards the roof, with a strut between them.
void addHangers(Builder& builder, const Blueprint& run)
{
    const int count = partsAlong(run.size.x, 3);
    for (int hanger = 0; hanger < count; ++hanger) {
        const float x = middleOf(hanger, count) * run.size.x;
        const float y = run.size.y / 2 + 0.02F;
        builder.beam({x, -y - 0.03F, -0.02F}, {x, y + 0.03F, -0.02F}, 0.035F, hue::plant);
        for (const float side : {-y, y})
            builder.beam({x, side, -0.02F}, {x, side, 0.55F}, 0.01F, hue::plant);
    }
}

} // namespace

void buildTray(Builder& builder, const Blueprint& tray, Detail detail)
{
    const glm::vec3 low = tray.low();
    const glm::vec3 high = tray.high();
    if (detail == Detail::Far) {
        builder.softLine(tray.at(-0.5F, 0, 0.5F), tray.at(0.5F, 0, 0.5F), tray.size.y,
                         body({translucent(hue::tray, 0.5F)}));
        return;
    }
    if (detail == Detail::Middle) {
        const Colour colour = shaded(hue::tray, 0.78F);
        builder.hungBox(low, high, body({colour, shaded(colour, 1.2F), {0, 0}, {0, 0.07F}}));
        return;
    }
    for (const float y : {low.y, high.y - 0.02F})
        builder.hungBox({low.x, y, 0}, {high.x, y + 0.02F, high.z}, body(edged(hue::tray, 0.006F)));
    const int rungs = partsAlong(tray.size.x, 0.3F);
    for (int rung = 0; rung < rungs; ++rung) {
        const float x = middleOf(rung, rungs) * tray.size.x;
        builder.quad({x - 0.02F, high.y, 0}, {0.04F, 0, 0}, {0, -tray.size.y, 0}, body({hue::tray}));
        builder.flat({x - 0.02F, low.y}, {x + 0.02F, high.y}, 0.002F, body({hue::tray}));
    }
    constexpr int bundles = 5;
    const float radius = std::min(tray.size.y * 0.06F, tray.size.z * 0.4F);
    for (int bundle = 0; bundle < bundles; ++bundle) {
        const float y = middleOf(bundle, bundles) * tray.size.y * 0.82F;
        const Colour colour = bundle == 1 ? rgb(0x5E8C96) : shaded(hue::fibre, bundle % 2 ? 0.82F : 1);
        builder.pipe({low.x, y, radius + 0.004F}, {high.x, y, radius + 0.004F}, radius, 6,
                     {colour, shaded(colour, 0.6F), {0.03F, 0}, {0.005F, 0}});
    }
    if (detail == Detail::Close)
        addHangers(builder, tray);
}

void buildBusway(Builder& builder, const Blueprint& busway, Detail detail)
{
    const glm::vec3 inset(0, busway.size.y * 0.2F, 0);
    const Colour colour = shaded(hue::steel, 0.78F);
    builder.hungBox(busway.low() + inset, busway.high() - inset, body(panelled(colour, {1.2F, 0}, 0.02F, 0.72F)));
    if (detail == Detail::Close)
        addHangers(builder, busway);
}

void buildMain(Builder& builder, const Blueprint& main, Detail detail)
{
    const float radius = std::min(main.size.z / 2, main.size.y / 4.4F);
    const int facets = detail >= Detail::Near ? 12 : 6;
    const int flanges = detail >= Detail::Near ? partsAlong(main.size.x, 3, 100) : 0;
    for (const auto& [side, colour] : {std::pair(-0.25F, hue::supply), {0.25F, hue::warmReturn}}) {
        builder.drum(main.at(-0.5F, side, 0.5F), main.at(0.5F, side, 0.5F), radius, facets,
                     pipeSurface(colour, main.isSunken));
        for (int flange = 0; flange < flanges; ++flange) {
            const glm::vec3 centre = main.at(middleOf(flange, flanges), side, 0.5F);
            builder.drum(centre - glm::vec3(0.04F, 0, 0), centre + glm::vec3(0.04F, 0, 0), radius * 1.16F, facets,
                         pipeSurface(shaded(colour, 1.15F), main.isSunken));
        }
    }
}

void buildCableDrop(Builder& builder, glm::vec3 rackSize, glm::vec3 tap, Detail detail)
{
    for (const float x : {0.24F, 0.32F}) {
        const glm::vec3 start(x * rackSize.x, -0.3F * rackSize.y, rackSize.z);
        const glm::vec3 end = tap + glm::vec3(x * rackSize.x + 0.25F, 0, 0.04F);
        builder.hose({start, {start.x, start.y, end.z + 0.25F}, {start.x, end.y, end.z + 0.3F}, end}, 0.011F,
                     detail == Detail::Close ? 8 : 4, shaded(hue::fibre, x < 0.3F ? 1 : 0.85F));
    }
}

void buildPowerDrop(Builder& builder, glm::vec3 rackSize, glm::vec3 tap, Detail /*detail*/)
{
    const glm::vec3 box = tap + glm::vec3(-0.2F * rackSize.x, 0, -0.1F);
    builder.hungBox(box - glm::vec3(0.09F, 0.08F, 0.12F), box + glm::vec3(0.09F, 0.08F, 0), edged(hue::plant, 0.005F));
    builder.pipe({box.x, std::clamp(box.y, -0.45F * rackSize.y, 0.45F * rackSize.y), rackSize.z}, box, 0.016F, 5,
                 {hue::recess});
}

void buildCoolantBranch(Builder& builder, glm::vec3 rackSize, glm::vec3 tap, Detail /*detail*/)
{
    for (const auto& [x, colour] : {std::pair(-0.15F, hue::supply), {0.15F, hue::warmReturn}}) {
        const float z = tap.z + 0.22F;
        builder.pipe({x * rackSize.x, tap.y, z}, {x * rackSize.x, 0, z}, 0.016F, 5, pipeSurface(colour, tap.z < 0));
    }
}

} // namespace rhodes::render
