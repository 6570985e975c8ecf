#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rhodes {

/// One zstd frame that states its size, at the fastest level that still codes entropy.
std::string compress(std::string_view bytes);

/// The same for noisy numbers, where the short repeats that arise by chance cost more than they save.
std::string compressNoisy(std::string_view bytes);

/// Empty where the bytes are not one such frame, or would expand past the limit.
std::optional<std::string> decompress(std::string_view frame, std::uint64_t limitBytes);

} // namespace rhodes
