#include "render/scene/landscape.h"

#include <random>

namespace rhodes::render {
namespace {

constexpr float apronMetres = 4;

void addTrees(std::span<const Bounds> taken, ShapeLibrary& library, SceneData& scene)
{
    const Shape tree = library.shape(buildTree, {.size = {6.5F, 6.5F, 7}}, Tier::Solid);
    const float span = std::max(glm::length(glm::vec2(scene.bounds.size())), 60.0F);
    const glm::vec2 reach = glm::vec2(scene.bounds.size()) / 2.0F + span * 0.3F;
    // The same site always gets the same trees.
    std::minstd_rand engine(7); // NOLINT(bugprone-random-generator-seed)
    const auto share = [&] { return float(engine() % 20'001) / 10'000 - 1; };
    const auto offset = [&] { return glm::vec2{share(), share()}; };
    // A large site is seen from so far that each of its trees stands for a few.
    const float growth = std::clamp(span / 500, 1.0F, 2.2F);
    const int copses = std::min(int(reach.x * reach.y / 380), 80);
    for (int copse = 0; copse < copses; ++copse) {
        const glm::vec2 centre = glm::vec2(scene.bounds.centre()) + offset() * reach;
        for (int count = 0; count < 9; ++count) {
            const glm::vec2 place = centre + offset() * 13.0F * growth;
            const float scale = growth * (0.78F + 0.3F * share());
            const bool isClear = std::ranges::none_of(taken, [&](const Bounds& bounds) {
                return glm::distance(place, glm::clamp(place, glm::vec2(bounds.low), glm::vec2(bounds.high))) <
                       9 * growth;
            });
            if (isClear)
                scene.props.push_back({tree, {{place, 0}, glm::vec3(scale)}});
        }
    }
}

} // namespace

void addLandscape(const Site& site, ShapeLibrary& library, SceneData& scene)
{
    const Shape apron = library.add(
        [](Builder& builder, Detail) { builder.flat({-0.5F, -0.5F}, {0.5F, 0.5F}, level::apron, {hue::paving}); },
        Tier::Apron, false);
    std::vector<Bounds> taken;
    for (const ObjectId child : site.children(rootObject)) {
        const Kind kind = site.kind(child);
        const Box box = site.box(child);
        taken.push_back(box.bounds());
        if (kind == Kind::Solar || kind == Kind::Wind || kind == Kind::Link)
            continue;
        const float margin = kind == Kind::Road ? 0.7F : apronMetres;
        scene.props.push_back({apron, {{glm::vec2(box.base), 0}, {glm::vec2(box.size) + 2 * margin, 1}, box.xAxis}});
    }
    // Trees would suggest that the layout is real.
    if (!site.data().provisional)
        addTrees(taken, library, scene);
}

} // namespace rhodes::render
