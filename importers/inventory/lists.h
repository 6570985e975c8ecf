#pragma once

#include "importers/inventory/survey.h"
#include "importers/tables/table.h"
#include "twin/site/editing/inventory.h"

namespace rhodes {

/// Field to column. An empty column says that the list lacks the field, whatever its headers suggest.
using FieldMap = std::map<std::string, std::string>;

/// What a column of a list can hold: "name", "rack", "position".
std::vector<std::string> listFields();
/// "name=Host,rack=Cabinet". Throws Error.
FieldMap parseFieldMap(std::string_view text);

/// A table of racks, devices, cables or power feeds, or the inventory that Rhodes exports. Calls throw Error.
class EquipmentList {
public:
    EquipmentList(TextFile file, const FieldMap& map);

    const Table& table() const { return *m_table; }
    /// By its headers and the map.
    FieldMap fields() const;

    bool isInventory() const;
    Inventory inventory() const;
    Survey survey() const;

private:
    class Cells;

    std::unique_ptr<Table> m_table;
    std::map<std::string, std::size_t, std::less<>> m_columns;
};

} // namespace rhodes
