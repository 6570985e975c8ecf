#pragma once

#include "twin/site/kind.h"

#include <compare>
#include <cstdint>
#include <span>

namespace rhodes {

/// An object's depth-first position in one site revision. Edits renumber objects, so it is no
/// lasting identity.
struct ObjectId {
    std::uint32_t index = 0;

    friend auto operator<=>(ObjectId, ObjectId) = default;
};
inline constexpr ObjectId rootObject{0};

/// An object's lasting identity across the revisions of a site. Serials count from 0 within each
/// kind and are never reused; in a first revision the serial is the index in the kind.
struct ObjectKey {
    Kind kind = Kind::Site;
    std::uint32_t serial = 0;

    friend auto operator<=>(ObjectKey, ObjectKey) = default;
};

/// Adjacent objects of one kind, by their indices in that kind, which also index its columns.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    std::uint32_t end() const { return first + count; }
    bool empty() const { return count == 0; }
    bool contains(std::uint32_t index) const { return index - first < count; }
    auto slice(auto&& column) const { return std::span(column).subspan(first, count); }
    friend bool operator==(Range, Range) = default;
};

} // namespace rhodes
