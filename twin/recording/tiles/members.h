#pragma once

#include "twin/state/column.h"

#include <array>
#include <bit>
#include <string>

namespace rhodes::storage {

/// A block is this many adjacent serials, and a member is a serial's offset in its block.
inline constexpr std::uint32_t blockSize = 4096;
static_assert(blockSize == chunkSize, "in a first revision, a block is read straight into a chunk");
using Member = std::uint16_t;

/// A set of the members of one block.
class Members {
public:
    static Members firstOf(std::uint32_t count);
    /// Throws Malformed.
    static Members decode(std::string_view bytes);
    std::string encode() const;

    bool contains(Member member) const { return (m_words[member / 64] >> member % 64 & 1) != 0; }
    void insert(Member member) { m_words[member / 64] |= std::uint64_t(1) << member % 64; }
    void insert(const Members& others);
    void erase(const Members& others);
    Members common(const Members& others) const;
    bool empty() const;
    bool overlaps(const Members& others) const { return !common(others).empty(); }
    /// From the lowest member to the highest.
    Range extent() const;

    void forEach(const auto& visit) const
    {
        for (std::size_t index = 0; index < m_words.size(); ++index) {
            for (std::uint64_t word = m_words[index]; word != 0; word &= word - 1)
                visit(Member(index * 64 + std::countr_zero(word)));
        }
    }

private:
    std::array<std::uint64_t, blockSize / 64> m_words{};
};

} // namespace rhodes::storage
