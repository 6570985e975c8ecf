#include "twin/core/builtin_files.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace rhodes {

std::string_view BuiltinFile::stem() const
{
    const auto name = path.substr(path.rfind('/') + 1);
    return name.substr(0, name.rfind('.'));
}

std::vector<BuiltinFile> builtinFilesIn(std::string_view folder)
{
    const std::string prefix = std::string(folder) + '/';
    std::vector<BuiltinFile> files;
    std::ranges::copy_if(builtinFiles(), std::back_inserter(files),
                         [&](const BuiltinFile& file) { return file.path.starts_with(prefix); });
    return files;
}

const BuiltinFile& builtinFile(std::string_view path)
{
    const auto files = builtinFiles();
    const auto found = std::ranges::find(files, path, &BuiltinFile::path);
    if (found == files.end())
        throw std::logic_error("no built-in file " + std::string(path));
    return *found;
}

} // namespace rhodes
