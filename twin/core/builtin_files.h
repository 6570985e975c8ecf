#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace rhodes {

/// A file of data/, compiled into the program.
struct BuiltinFile {
    std::string_view path; ///< Relative to data/, such as "sites/demo.yaml".
    std::string_view bytes;

    /// The file name without folder or extension.
    std::string_view stem() const;
};

/// All of them, sorted by path.
std::span<const BuiltinFile> builtinFiles();

std::vector<BuiltinFile> builtinFilesIn(std::string_view folder);

/// For a file that the program itself names, so its absence is a logic error.
const BuiltinFile& builtinFile(std::string_view path);

} // namespace rhodes
