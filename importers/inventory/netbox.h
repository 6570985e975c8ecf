#pragma once

#include "importers/feeds/access.h"
#include "importers/inventory/survey.h"
#include "twin/core/progress.h"

#include <filesystem>
#include <memory>

namespace rhodes {

/// Gathers what one NetBox says, whose records refer to each other across pages and files. Calls throw Error.
class NetBox {
public:
    NetBox();
    ~NetBox();

    /// A page or an object of the REST API, a list of those, or a Django dump. Links in it are not followed.
    void read(const std::string& json, const std::string& name);
    /// Reads every list that matters. It asks no other origin, whatever the pages say.
    void fetch(const std::string& url, const Access& access, const Progress& progress);
    Survey survey() const;

private:
    class Records;
    std::unique_ptr<Records> m_records;
};

/// A file of NetBox's device-type library. Throws Error.
Survey readDeviceType(const std::filesystem::path& file);

/// "400gbase-x-osfp" or "4xNDR" in Gb/s; empty for what names no speed.
std::optional<double> gigabitsOf(std::string_view portType);

} // namespace rhodes
