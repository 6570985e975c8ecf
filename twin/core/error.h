#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rhodes {

/// A failure that the user can act on. The window and the command line show the same sentence.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Location {
    std::string file;
    long line = 1; ///< From 1, as editors count.
};

/// Reads as: site.yaml:42: unknown key "rakcs"; did you mean "racks"?
class InputError : public Error {
public:
    InputError(const Location& where, std::string_view cause);
};

/// The valid name that is the fewest typing slips away; empty where there is none.
std::string nearestName(std::string_view name, std::span<const std::string> valid);

/// Reads as: unknown metric "gpu.lode"; did you mean "gpu.load"?
std::string unknownName(std::string_view what, std::string_view name, std::span<const std::string> valid);

} // namespace rhodes
