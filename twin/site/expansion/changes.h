#pragma once

#include "twin/site/expansion/catalogue.h"

#include <set>

namespace rhodes {

/// One line of a `change` map, on its way down to the entries that it names.
struct Change {
    std::string path; ///< The names still to follow, in lower case.
    const Yaml* written = nullptr;

    friend auto operator<=>(const Change&, const Change&) = default;
};
using Changes = std::vector<Change>;

/// Deals out to the entries of one type what it changes itself, and what the types around it change.
class ChangeDealer {
public:
    /// In the order that they apply, so that an outer type has the last word.
    struct Share {
        std::vector<const Yaml*> ofEntry;
        Changes inside;
    };

    ChangeDealer(const Definition& definition, const Changes& fromOutside);

    const Share& shareOf(const std::string& entryName);
    /// Throws InputError for a change that named no entry.
    void requireAllDealt() const;

private:
    void add(const Change& change);

    std::map<std::string, Share> m_shares;
    std::set<std::string> m_entryNames;
};

/// The entry with the keys of the change. A new position replaces the old, whichever key gave it.
Yaml changedEntry(const Yaml& entry, const Yaml& change);

} // namespace rhodes
