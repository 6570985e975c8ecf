#include "twin/core/files.h"

#include "twin/core/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <unistd.h>

namespace rhodes {
namespace {

namespace fs = std::filesystem;
using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void failOnFile(std::string_view action, const fs::path& file,
                             std::error_code cause = {errno, std::generic_category()})
{
    throw Error(fmt::format("cannot {} {}: {}", action, file.string(), cause.message()));
}

FileHandle openFile(const fs::path& file, const char* mode)
{
    return {std::fopen(file.string().c_str(), mode), std::fclose};
}

} // namespace

std::string readFile(const fs::path& file, std::uintmax_t limitBytes)
{
    const auto handle = openFile(file, "rb");
    if (!handle)
        failOnFile("read", file);
    // In pieces, because a pipe has no size to ask for.
    constexpr std::size_t pieceBytes = 1 << 16;
    std::error_code noSize;
    const std::uintmax_t stated = fs::file_size(file, noSize);
    std::uintmax_t atLeast = noSize ? 0 : stated;
    std::string bytes;
    while (atLeast <= limitBytes) {
        const std::size_t before = bytes.size();
        bytes.resize(atLeast + pieceBytes);
        bytes.resize(before + std::fread(bytes.data() + before, 1, bytes.size() - before, handle.get()));
        if (std::ferror(handle.get()))
            failOnFile("read", file);
        atLeast = bytes.size();
        if (std::feof(handle.get()) && atLeast <= limitBytes)
            return bytes;
    }
    throw Error(fmt::format("{} is larger than the limit of {:.4g} MB", file.string(), double(limitBytes) / (1 << 20)));
}

fs::path confinedPath(const fs::path& folder, std::string_view name)
{
    std::error_code error;
    const auto root = fs::canonical(folder.empty() ? "." : folder, error);
    const auto file = error ? fs::path() : fs::weakly_canonical(root / name, error);
    if (error)
        failOnFile("read", folder / name, error);
    if (std::ranges::mismatch(root, file).in1 != root.end())
        throw Error(fmt::format(R"("{}" is outside the folder of the file that names it)", name));
    return file;
}

OutputFile::OutputFile(fs::path destination, Replace replace, std::span<const fs::path> inputs)
    : m_destination(std::move(destination))
{
    std::error_code absent;
    const std::string name = m_destination.string();
    if (std::ranges::any_of(inputs, [&](const auto& input) { return fs::equivalent(input, m_destination, absent); }))
        throw Error(fmt::format("{} is also an input, so it cannot be the output", name));
    if (fs::exists(m_destination, absent)) {
        if (!fs::is_regular_file(m_destination, absent))
            throw Error(fmt::format("cannot write {}: it is not a plain file", name));
        if (replace == Replace::No)
            throw Error(fmt::format("{} exists; add --force to replace it", name));
        m_destination = fs::canonical(m_destination); // Replace what a link points to, and keep the link.
    }
    m_temporary = m_destination.parent_path() / fmt::format(".rhodes-{:08x}.part", std::random_device()());
    if (!openFile(m_temporary, "wbx"))
        failOnFile("write", name);
}

OutputFile::~OutputFile()
{
    std::error_code alreadyMoved;
    fs::remove(m_temporary, alreadyMoved);
}

void OutputFile::write(std::string_view bytes)
{
    const auto handle = openFile(m_temporary, "ab");
    if (!handle || std::fwrite(bytes.data(), 1, bytes.size(), handle.get()) != bytes.size() ||
        std::fflush(handle.get()) != 0)
        failOnFile("write", m_destination);
}

void OutputFile::commit()
{
    // Otherwise a power cut could leave the new name on a file whose bytes never reached the disk.
    if (const auto handle = openFile(m_temporary, "ab");
        !handle || (fsync(fileno(handle.get())) != 0 && errno != EINVAL))
        failOnFile("write", m_destination);
    std::error_code error;
    if (const auto replaced = fs::status(m_destination, error); !error)
        fs::permissions(m_temporary, replaced.permissions(), error);
    fs::rename(m_temporary, m_destination, error);
    if (error)
        failOnFile("write", m_destination, error);
}

} // namespace rhodes
