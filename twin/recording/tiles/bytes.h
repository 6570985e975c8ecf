#pragma once

#include "twin/core/error.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace rhodes::storage {

/// Stored bytes that make no sense. The store turns it into a message that names the file.
class Malformed : public Error {
public:
    Malformed() : Error("the recording is damaged") {}
};

inline void require(bool wellFormed)
{
    if (!wellFormed)
        throw Malformed();
}

/// Numbers are LEB128, and signed ones are first folded so that small ones stay short.
struct ByteWriter {
    std::string bytes;

    void number(std::uint64_t value)
    {
        for (; value >= 0x80; value >>= 7)
            bytes += char(value | 0x80);
        bytes += char(value);
    }
    void signedNumber(std::int64_t value) { number(std::uint64_t(value) << 1 ^ std::uint64_t(value >> 63)); }
    void section(std::string_view content)
    {
        number(content.size());
        bytes += content;
    }
};

struct ByteReader {
    std::string_view bytes;

    std::uint64_t number(std::uint64_t most = ~std::uint64_t())
    {
        std::uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            require(!bytes.empty() && shift < 64);
            const auto byte = std::uint8_t(bytes.front());
            bytes.remove_prefix(1);
            value |= std::uint64_t(byte & 0x7f) << shift;
            if (byte < 0x80)
                break;
        }
        require(value <= most);
        return value;
    }
    std::int64_t signedNumber(std::uint64_t mostMagnitude)
    {
        const std::uint64_t folded = number(2 * mostMagnitude);
        return std::int64_t(folded >> 1) ^ -std::int64_t(folded & 1);
    }
    std::string_view section()
    {
        const std::uint64_t size = number();
        require(size <= bytes.size());
        const std::string_view content = bytes.substr(0, size);
        bytes.remove_prefix(size);
        return content;
    }
};

} // namespace rhodes::storage
