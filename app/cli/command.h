#pragma once

#include "twin/core/files.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rhodes {

enum class ExitCode : std::uint8_t { Success = 0, Violations = 1, Failure = 2 };

/// "SITE" is a positional argument, and "--kind" or "-o,--output" an option.
struct Option {
    enum class Form : std::uint8_t { Optional, Required, Repeated, Flag };

    std::string name;
    std::string valueName;
    std::string help;
    Form form = Form::Optional;
};

/// What the user gave, by the option's last name ("--output"). Accessors throw Error on a bad value.
class Arguments {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
    explicit Arguments(Values values) : m_values(std::move(values)) {}

    bool has(std::string_view name) const { return !all(name).empty(); }
    const std::vector<std::string>& all(std::string_view name) const;
    std::optional<std::string> find(std::string_view name) const;
    /// For a required option.
    const std::string& text(std::string_view name) const { return all(name).at(0); }
    std::optional<std::int64_t> integer(std::string_view name, std::int64_t least, std::int64_t most) const;
    Replace replace() const { return has("--force") ? Replace::Yes : Replace::No; }

private:
    Values m_values;
};

/// Commands describe themselves as data, so that one file alone compiles the parser's heavy header.
struct Command {
    std::string name;
    std::string summary;
    std::vector<Option> options;
    std::function<ExitCode(const Arguments&)> run;
};

// Options that read the same in every command.
Option siteArgument();
Option forceOption();
Option jsonOption();

} // namespace rhodes
