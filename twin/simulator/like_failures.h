#pragma once

#include "twin/simulator/engine/engine.h"

namespace rhodes::sim {

/// Numbers the objects from 0, with one number for those whose failures would cost the same. `engine` has
/// settled with only `alreadyOut` failed, and `isAiling` tells which of its servers have trouble even so.
std::vector<std::uint32_t> likeFailures(Engine& engine, std::span<const ObjectId> objects,
                                        std::span<const ObjectId> alreadyOut,
                                        const std::function<bool(std::uint32_t server)>& isAiling);

} // namespace rhodes::sim
