#include "twin/core/compression.h"

#include "twin/core/error.h"

#include <zstd.h>

#include <memory>

namespace rhodes {

namespace {

/// Zero leaves a setting to zstd.
std::string compressWith(std::string_view bytes, int shortestMatch, int hashBits)
{
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, shortestMatch);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_hashLog, hashBits);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const auto size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size))
        throw Error(std::string("cannot compress: ") + ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

} // namespace

std::string compress(std::string_view bytes)
{
    return compressWith(bytes, 0, 0);
}

std::string compressNoisy(std::string_view bytes)
{
    return compressWith(bytes, 7, 8);
}

std::optional<std::string> decompress(std::string_view frame, std::uint64_t limitBytes)
{
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    // A block takes at least 4 bytes, so a short frame cannot claim much memory with a false size.
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > limitBytes || size > frame.size() / 4 * ZSTD_BLOCKSIZE_MAX)
        return {};
    std::string bytes(size, '\0');
    if (ZSTD_decompressDCtx(context.get(), bytes.data(), size, frame.data(), frame.size()) != size)
        return {};
    return bytes;
}

} // namespace rhodes
