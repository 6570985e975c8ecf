#pragma once

#include "twin/core/text.h"

#include <fmt/format.h>

#include <map>

namespace rhodes {

/// Counts what a reader leaves out, by reason, so that nothing is dropped silently.
class SkipTally {
public:
    /// `reason` continues "skipped 3 rows ..." and `noun` is "row" or "value".
    void add(std::string_view noun, std::string_view reason, long line)
    {
        auto entry = m_byReason.find(reason);
        if (entry == m_byReason.end())
            entry = m_byReason.emplace(reason, Entry{std::string(noun), line}).first;
        ++entry->second.count;
    }

    void describe(std::vector<std::string>& notes) const
    {
        for (const auto& [reason, entry] : m_byReason)
            notes.push_back(fmt::format("skipped {} {} ({}line {})", counted(entry.count, entry.noun, entry.noun + 's'),
                                        reason, entry.count > 1 ? "first at " : "", entry.firstLine));
    }

private:
    struct Entry {
        std::string noun;
        long firstLine = 0;
        std::int64_t count = 0;
    };

    std::map<std::string, Entry, std::less<>> m_byReason;
};

} // namespace rhodes
