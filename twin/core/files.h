#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace rhodes {

/// Throws Error where the file cannot be read or is larger than the limit.
std::string readFile(const std::filesystem::path& file, std::uintmax_t limitBytes);

/// `name` as written in a file that lives in `folder`. Files come from strangers, so a name that
/// leads out of that folder, by dots or by links, is an Error.
std::filesystem::path confinedPath(const std::filesystem::path& folder, std::string_view name);

enum class Replace : std::uint8_t { No, Yes };

/// An output that appears whole or not at all: it is written under a temporary name beside its
/// destination, and removed unless it is committed.
class OutputFile {
public:
    /// Throws Error where the destination is one of `inputs`, or exists and may not be replaced.
    OutputFile(std::filesystem::path destination, Replace replace, std::span<const std::filesystem::path> inputs = {});
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// An empty file, for writers that open it themselves.
    const std::filesystem::path& temporaryPath() const { return m_temporary; }
    void write(std::string_view bytes);
    void commit();

private:
    std::filesystem::path m_destination;
    std::filesystem::path m_temporary;
};

} // namespace rhodes
