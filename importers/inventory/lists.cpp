#include "importers/inventory/lists.h"

#include "importers/inventory/netbox.h"
#include "importers/tables/cell_text.h"
#include "importers/tables/number_reader.h"
#include "twin/core/text.h"
#include "twin/core/units.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

/// Each field, and then the other headers that mean it.
constexpr auto fieldHeaders = std::to_array<std::string_view>({
    "name device device_name hostname host host_name node server",
    "building site data_center data_centre datacenter",
    "hall location room data_hall",
    "row row_name aisle",
    "rack rack_name rack_id cabinet",
    "position u ru unit rack_unit rack_position u_position start_u",
    "height u_height units size rack_units",
    "type device_type model rack_type",
    "manufacturer vendor make",
    "role device_role kind function",
    "serial serial_number serial_no sn",
    "tenant customer owner",
    "status state",
    "power draw power_draw max_power rating",
    "gpus gpu_count",
    "gpu gpu_type gpu_model accelerator",
    "x",
    "y",
    "turn rotation orientation angle",
    "width outer_width",
    "depth outer_depth",
    "from device_a side_a_device a_device source",
    "from_port termination_a side_a_name a_port",
    "to device_b side_b_device b_device destination",
    "to_port termination_b side_b_name b_port",
    "length",
    "speed",
    "panel power_panel",
    "voltage",
    "amperage amps",
    "phase",
    "utilization max_utilization",
});

std::string_view fieldNamed(std::string_view header)
{
    const std::string keyword = asKeyword(splitColumnName(header).name);
    for (const std::string_view line : fieldHeaders)
        if (const auto words = split(line, ' '); std::ranges::count(words, keyword) > 0)
            return words.front();
    return {};
}

/// Without the apostrophe that keeps a spreadsheet from running it.
std::string_view unguarded(std::string_view cell)
{
    return cell.size() > 1 && cell[0] == '\'' && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell;
}

void eachRow(const Table& table, const std::function<void(const TableRow&)>& visit)
{
    table.forEachRow([&](const TableRow& row) {
        try {
            visit(row);
        } catch (const Error& error) {
            throw InputError({table.fileName(), row.line}, error.what());
        }
        return true;
    });
}

} // namespace

/// Reads rows by field.
class EquipmentList::Cells {
public:
    explicit Cells(const EquipmentList& list) : m_list(list)
    {
        list.table().forEachRow([&](const TableRow& row) {
            for (const char* field : {"position", "height", "power", "x", "y", "width", "depth", "length"})
                if (has(field))
                    m_numbers.learnFrom(row.cell(m_list.m_columns.at(field)));
            return !m_numbers.knowsDecimalMark();
        });
    }

    bool has(std::string_view field) const { return m_list.m_columns.contains(field); }
    void take(const TableRow& row) { m_row = &row; }
    std::string origin() const { return fmt::format("{}:{}", m_list.table().fileName(), m_row->line); }

    std::string text(std::string_view field) const
    {
        const auto column = m_list.m_columns.find(field);
        const std::string_view cell = column == m_list.m_columns.end() ? "" : unguarded(m_row->cell(column->second));
        return isBlankValue(cell) || cell == "—" ? "" : plainText(cell);
    }

    /// With a `unit`, the cell or its header must say what the number counts, unless `usualUnit` does.
    std::optional<double> number(std::string_view field, std::string_view unit = "",
                                 std::string_view usualUnit = "") const
    {
        const std::string cell = text(field);
        if (cell.empty())
            return {};
        const auto written =
            m_numbers.read(cell.starts_with('U') || cell.starts_with('u') ? std::string_view(cell).substr(1) : cell);
        if (!written)
            throw Error(fmt::format("its {} is {}, which is no number", field, quotedCell(cell)));
        const std::string_view note =
            splitColumnName(m_list.table().columns()[m_list.m_columns.find(field)->second]).note;
        const std::string_view from = !written->unit.empty() ? written->unit : !note.empty() ? note : usualUnit;
        const bool isAsWritten =
            unit.empty() ||
            (unit == "Gb/s" && std::ranges::count(std::array{"g", "gb", "gbe", "gbps"}, lowered(from)) > 0);
        const auto value = isAsWritten ? written->value : convertUnit(written->value, from, unit);
        if (!value)
            throw Error(fmt::format(
                R"x(its {} is {}, which needs a unit such as {}, in the cell or as "{} ({})" in the header)x", field,
                quotedCell(cell), unit, field, unit));
        return value;
    }

    Asset asset() const
    {
        const std::string maker = text("manufacturer");
        const std::string type = text("type");
        return {.origin = origin(),
                .name = text("name"),
                .serial = text("serial"),
                .model = maker.empty() || type.empty() || type.starts_with(maker) ? type : maker + ' ' + type,
                .tenant = text("tenant"),
                .status = lowered(text("status")),
                .where = {text("building"), text("hall"), text("row"), text("rack")},
                .units = number("height")};
    }

    SurveyedRack rack() const
    {
        SurveyedRack rack{asset()};
        rack.name = has("name") ? rack.name : rack.where.rack;
        rack.where.rack.clear();
        if (const auto x = number("x", "m"), y = number("y", "m"); x && y)
            rack.at = glm::vec2(*x, *y);
        rack.degrees = number("turn");
        // NetBox's "width" is that of the rails.
        rack.widthMetres = text("width").ends_with("inches") ? std::nullopt : number("width", "m");
        rack.depthMetres = number("depth", "m");
        rack.ratingW = text("power").ends_with('%') ? std::nullopt : number("power", "W");
        return rack;
    }

private:
    const EquipmentList& m_list;
    const TableRow* m_row = nullptr;
    NumberReader m_numbers;
};

std::vector<std::string> listFields()
{
    std::vector<std::string> fields;
    for (const std::string_view line : fieldHeaders)
        fields.emplace_back(line.substr(0, line.find(' ')));
    return fields;
}

FieldMap parseFieldMap(std::string_view text)
{
    FieldMap map;
    const std::vector<std::string> fields = listFields();
    for (const std::string_view entry : split(text, ',')) {
        const std::size_t equals = entry.find('=');
        const std::string field = lowered(trimmed(entry.substr(0, equals)));
        if (equals == std::string_view::npos)
            throw Error(fmt::format(R"(a map is FIELD=COLUMN entries joined by commas, not "{}")", entry));
        if (std::ranges::count(fields, field) == 0)
            throw Error(unknownName("field", field, fields));
        map[field] = trimmed(entry.substr(equals + 1));
    }
    return map;
}

EquipmentList::EquipmentList(TextFile file, const FieldMap& map)
    : m_table(openTable(std::move(file), [&](std::string_view cell) {
          return !fieldNamed(cell).empty() || std::ranges::any_of(map, [&](const auto& entry) {
              return !cell.empty() && lowered(entry.second) == lowered(cell);
          });
      }))
{
    const std::vector<std::string>& headers = m_table->columns();
    for (std::size_t column = 0; column < headers.size(); ++column) {
        const auto mapped =
            std::ranges::find(map, lowered(headers[column]), [](const auto& entry) { return lowered(entry.second); });
        const std::string field(fieldNamed(headers[column]));
        if (mapped != map.end() && !headers[column].empty())
            m_columns[mapped->first] = column;
        else if (!field.empty() && !map.contains(field))
            m_columns.try_emplace(field, column);
    }
}

FieldMap EquipmentList::fields() const
{
    FieldMap map;
    for (const auto& [field, column] : m_columns)
        map[field] = m_table->columns()[column];
    return map;
}

bool EquipmentList::isInventory() const
{
    const auto has = [&](const char* name) { return std::ranges::count(m_table->columns(), name, lowered) > 0; };
    return has("path") && has("figures") && has("parts");
}

Inventory EquipmentList::inventory() const
{
    const std::vector<std::string>& headers = m_table->columns();
    std::map<std::string, std::size_t, std::less<>> places;
    for (std::size_t column = 0; column < headers.size(); ++column)
        places.emplace(lowered(headers[column]), column);
    Inventory inventory;
    eachRow(*m_table, [&](const TableRow& row) {
        const auto cell = [&](std::string_view name) {
            return places.contains(name) ? unguarded(row.cell(places.find(name)->second)) : "";
        };
        if (cell("path") == "/") {
            inventory.keys = splitMap(cell("figures"));
        } else if (cell("path").empty()) {
            InventoryType& type = inventory.types.emplace_back(
                InventoryType{std::string(cell("type")), parseKind(cell("kind")), splitMap(cell("figures"))});
            for (const std::string& part : splitList(cell("parts")))
                type.parts.emplace_back(parseInteger(part.substr(0, part.find(' ')), 1, mostSlots),
                                        part.substr(part.find(' ') + 1));
        } else {
            InventoryItem& item = inventory.items.emplace_back();
            for (std::size_t column = 0; column < item.cells.size(); ++column)
                item.cells[column] = cell(InventoryItem::columns[column]);
            // A spreadsheet may have saved its numbers with a decimal comma.
            for (std::size_t column = InventoryItem::X; column <= InventoryItem::Unit; ++column)
                std::ranges::replace(item.cells[column], ',', '.');
        }
    });
    std::ranges::stable_sort(inventory.items, [](const InventoryItem& one, const InventoryItem& other) {
        return std::ranges::count(one[InventoryItem::Path], '/') < std::ranges::count(other[InventoryItem::Path], '/');
    });
    return inventory;
}

Survey EquipmentList::survey() const
{
    Cells cells(*this);
    const bool ofCables = cells.has("from") && cells.has("to");
    const bool ofFeeds = cells.has("panel");
    const auto nameHeader = cells.has("name") ? asKeyword(fields().at("name")) : "";
    const bool ofDevices =
        cells.has("name") && (cells.has("rack") || cells.has("position") || cells.has("gpus") || nameHeader != "name");
    if (!ofCables && !ofFeeds && !cells.has("name") && !cells.has("rack"))
        throw InputError(
            {m_table->fileName(), m_table->linesAboveHeader() + 1},
            fmt::format(
                "no column names a rack or a device; they are {}. Say which does, as in --map name=COLUMN,rack=COLUMN",
                quotedList(m_table->columns())));
    Survey survey;
    eachRow(*m_table, [&](const TableRow& row) {
        cells.take(row);
        if (ofCables) {
            const bool isCord = lowered(cells.text("type")) == "power";
            const bool isReversed = isCord && lowered(cells.text("to_port")).find("outlet") != std::string::npos;
            survey.cables.push_back({cells.origin(),
                                     {cells.text(isReversed ? "to" : "from"), cells.text(isReversed ? "from" : "to")},
                                     {cells.text("from_port"), cells.text("to_port")},
                                     cells.number("length", "m"),
                                     cells.number("speed", "Gb/s"),
                                     isCord});
        } else if (ofFeeds) {
            const auto volts = cells.number("voltage", "V", "V");
            const auto amperes = cells.number("amperage", "A", "A");
            const bool isThreePhase =
                lowered(cells.text("phase")).starts_with("three") || cells.text("phase").starts_with('3');
            survey.feeds.push_back(
                {cells.text("name"), cells.text("panel"), cells.asset().where,
                 volts && amperes
                     ? feedRatingW(*volts, *amperes, cells.number("utilization").value_or(80), isThreePhase)
                     : cells.number("power", "W"),
                 lowered(cells.text("type")) == "redundant"});
        } else if (ofDevices && !(cells.text("name") + cells.text("type") + cells.text("serial")).empty()) {
            survey.devices.push_back({cells.asset(), cells.text("role"), cells.number("position"),
                                      cells.number("power", "W"), cells.number("gpus"), cells.text("gpu")});
        } else if (!ofDevices && !cells.text(cells.has("name") ? "name" : "rack").empty()) {
            survey.racks.push_back(cells.rack());
        } else {
            survey.omit("rows that name nothing", cells.origin());
        }
    });
    for (std::size_t column = 0; column < m_table->columns().size(); ++column)
        if (std::ranges::count(m_columns, column, [](const auto& entry) { return entry.second; }) == 0)
            survey.omit("columns that no field takes", m_table->columns()[column]);
    return survey;
}

} // namespace rhodes
