#include "twin/recording/tiles/members.h"

#include "twin/recording/tiles/bytes.h"

#include <algorithm>
#include <cstring>

namespace rhodes::storage {

Members Members::firstOf(std::uint32_t count)
{
    Members members;
    std::fill_n(members.m_words.begin(), count / 64, ~std::uint64_t());
    if (count % 64 != 0)
        members.m_words[count / 64] = (std::uint64_t(1) << count % 64) - 1;
    return members;
}

Members Members::decode(std::string_view bytes)
{
    ByteReader reader{bytes};
    const std::size_t fullBytes = reader.number(sizeof m_words);
    require(reader.bytes.size() <= sizeof m_words - fullBytes);
    Members members = firstOf(std::uint32_t(fullBytes * 8));
    reader.bytes.copy(reinterpret_cast<char*>(members.m_words.data()) + fullBytes, reader.bytes.size());
    return members;
}

std::string Members::encode() const
{
    std::string_view bitmap(reinterpret_cast<const char*>(m_words.data()), sizeof m_words);
    bitmap = bitmap.substr(0, bitmap.find_last_not_of('\0') + 1);
    const std::size_t fullBytes = std::min(bitmap.find_first_not_of('\xff'), bitmap.size());
    ByteWriter writer;
    writer.number(fullBytes);
    return writer.bytes.append(bitmap.substr(fullBytes));
}

void Members::insert(const Members& others)
{
    std::ranges::transform(m_words, others.m_words, m_words.begin(), std::bit_or());
}

void Members::erase(const Members& others)
{
    std::ranges::transform(m_words, others.m_words, m_words.begin(), [](auto own, auto other) { return own & ~other; });
}

Members Members::common(const Members& others) const
{
    Members both;
    std::ranges::transform(m_words, others.m_words, both.m_words.begin(), std::bit_and());
    return both;
}

bool Members::empty() const
{
    return m_words == Members().m_words;
}

Range Members::extent() const
{
    std::uint32_t first = blockSize;
    std::uint32_t end = 0;
    for (std::uint32_t index = 0; index < m_words.size(); ++index) {
        if (m_words[index] == 0)
            continue;
        first = std::min(first, index * 64 + std::countr_zero(m_words[index]));
        end = index * 64 + std::bit_width(m_words[index]);
    }
    return end == 0 ? Range() : Range{first, end - first};
}

} // namespace rhodes::storage
