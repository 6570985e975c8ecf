#include "importers/inventory/netbox.h"

#include "importers/feeds/http/http_client.h"
#include "importers/inventory/device_types.h"
#include "importers/tables/cell_text.h"
#include "twin/core/text.h"
#include "twin/core/units.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <deque>

namespace rhodes {
namespace {

using Json = simdjson::dom::element;

std::optional<Json> fieldOf(std::optional<Json> object, std::string_view key)
{
    Json value;
    return object && (*object)[key].get(value) == simdjson::SUCCESS && !value.is_null() ? std::optional(value)
                                                                                        : std::nullopt;
}

std::vector<Json> listOf(std::optional<Json> value)
{
    std::vector<Json> items;
    if (simdjson::dom::array list; value && value->get(list) == simdjson::SUCCESS)
        for (const Json item : list)
            items.push_back(item);
    return items;
}

/// A choice gives its value, and a nested object its name.
std::string wordOf(std::optional<Json> value)
{
    if (!value || value->is_array())
        return {};
    if (!value->is_object())
        return value->is_string() ? plainText(value->get_string().value()) : simdjson::minify(*value);
    if (const auto choice = fieldOf(value, "value"))
        return wordOf(choice->is_string() ? choice : fieldOf(value, "label"));
    for (const char* key : {"name", "model", "display"})
        if (const auto name = fieldOf(value, key))
            return wordOf(name);
    return {};
}

std::optional<double> amountOf(std::optional<Json> object, std::string_view key)
{
    return parseNumber(wordOf(fieldOf(object, key)));
}

std::optional<double> quantityOf(std::optional<Json> object, const char* key, const char* unitKey,
                                 std::string_view unit)
{
    const auto amount = amountOf(object, key);
    return amount ? convertUnit(*amount, wordOf(fieldOf(object, unitKey)), unit) : std::nullopt;
}

/// Of a reference, which is a number in a dump and an object in the API.
std::int64_t idOf(std::optional<Json> reference)
{
    const auto number = reference && reference->is_object() ? fieldOf(reference, "id") : reference;
    return number && number->is_int64() ? number->get_int64().value() : -1;
}

/// As a dump names it. Old versions of the API give an object no address of its own, so its fields must tell.
std::string modelOf(Json record)
{
    const std::string url = wordOf(fieldOf(record, "url"));
    if (const auto parts = split(url, '/'); parts.size() > 4 && parts[parts.size() - 3].ends_with('s')) {
        std::string name(parts[parts.size() - 3]);
        std::erase(name, '-');
        return fmt::format("{}.{}", parts[parts.size() - 4], name.substr(0, name.size() - 1));
    }
    constexpr std::array<std::pair<const char*, const char*>, 11> telltales{{{"device_type", "dcim.device"},
                                                                             {"is_full_depth", "dcim.devicetype"},
                                                                             {"u_height", "dcim.rack"},
                                                                             {"power_panel", "dcim.powerfeed"},
                                                                             {"termination_a", "dcim.cable"},
                                                                             {"a_terminations", "dcim.cable"},
                                                                             {"facility", "dcim.site"},
                                                                             {"mgmt_only", "dcim.interface"},
                                                                             {"power_outlet", "dcim.powerport"},
                                                                             {"connected_port", "dcim.poweroutlet"},
                                                                             {"face", "dcim.rackunit"}}};
    for (const auto& [key, model] : telltales)
        if (record[key].error() == simdjson::SUCCESS)
            return model;
    return {};
}

std::string deviceId(std::int64_t number)
{
    return fmt::format("netbox-device-{}", number);
}

} // namespace

class NetBox::Records {
public:
    /// Gives the page's `next`.
    std::string read(const std::string& json, const std::string& name)
    {
        Json top;
        if (const auto error = m_parser.parse_into_document(m_documents.emplace_back(), json).get(top))
            throw Error(fmt::format("{}: this is not valid JSON: {}", name, simdjson::error_message(error)));
        const auto results = fieldOf(top, "results");
        const std::vector<Json> records = results ? listOf(results) : top.is_array() ? listOf(top) : std::vector{top};
        std::size_t known = 0;
        for (const Json record : records) {
            const auto fields = fieldOf(record, "fields");
            const std::string model = fields ? wordOf(fieldOf(record, "model")) : modelOf(record);
            known += model.empty() ? 0 : 1;
            m_tables[model.empty() ? "records of no known kind" : model].emplace(
                idOf(fields ? fieldOf(record, "pk") : record), fields.value_or(record));
        }
        if (known == 0 && !results)
            throw Error(fmt::format("{}: this JSON is neither a NetBox dump nor a reply of its API", name));
        return wordOf(fieldOf(top, "next"));
    }

    Survey survey()
    {
        m_survey = {};
        for (const auto& [id, site] : m_tables["dcim.site"])
            m_survey.buildings.push_back(wordOf(site));
        for (const auto& [id, type] : m_tables["dcim.devicetype"])
            m_survey.models[slugOf(titleOf(type))] = {titleOf(type), amountOf(type, "u_height"),
                                                      quantityOf(type, "weight", "weight_unit", "kg")};
        for (const auto& [id, rack] : m_tables["dcim.rack"])
            addRack(id, rack);
        addDevices();
        addPower();
        addCables();
        constexpr std::array used{"site",       "location",         "rack",      "device",     "devicetype",
                                  "devicerole", "manufacturer",     "tenant",    "powerpanel", "powerfeed",
                                  "cable",      "cabletermination", "interface", "powerport",  "poweroutlet",
                                  "frontport",  "rearport"};
        for (const auto& [model, table] : m_tables)
            if (std::ranges::count(used, model.substr(model.find('.') + 1)) == 0 || model.starts_with("virtualization"))
                m_survey.omit("NetBox records that have no place in a site", table.empty() ? "" : model, table.size());
        return std::move(m_survey);
    }

private:
    /// The record that a field refers to, or else as much of it as the field holds.
    std::optional<Json> follow(std::optional<Json> record, std::string_view key, const std::string& model)
    {
        const auto reference = fieldOf(record, key);
        const auto& table = m_tables[model];
        const auto found = table.find(idOf(reference));
        return found != table.end() ? found->second : reference && reference->is_object() ? reference : std::nullopt;
    }

    std::string titleOf(std::optional<Json> type)
    {
        return std::string(
            trimmed(wordOf(follow(type, "manufacturer", "dcim.manufacturer")) + ' ' + wordOf(fieldOf(type, "model"))));
    }

    Whereabouts whereIs(std::optional<Json> record)
    {
        Whereabouts where{.building = wordOf(follow(record, "site", "dcim.site"))};
        auto place = follow(record, "location", "dcim.location");
        constexpr int deepest = 32;
        for (int depth = 0; place && depth < deepest; ++depth, place = follow(place, "parent", "dcim.location"))
            if (const std::string name = wordOf(place); lowered(name).starts_with("row"))
                where.row = name;
            else if (where.hall.empty())
                where.hall = name;
        return where;
    }

    Asset assetOf(Json record, std::string id)
    {
        return {.origin = "NetBox",
                .name = wordOf(fieldOf(record, "name")),
                .id = std::move(id),
                .serial = wordOf(fieldOf(record, "serial")),
                .tenant = wordOf(follow(record, "tenant", "tenancy.tenant")),
                .status = lowered(wordOf(fieldOf(record, "status"))),
                .where = whereIs(record)};
    }

    /// With the rack's own place, where the record has a rack.
    Whereabouts rackOf(Json record)
    {
        const auto rack = follow(record, "rack", "dcim.rack");
        Whereabouts where = whereIs(fieldOf(rack, "site") ? rack : record);
        where.rack = wordOf(fieldOf(rack, "name"));
        return where;
    }

    void addRack(std::int64_t id, Json record)
    {
        SurveyedRack rack{assetOf(record, fmt::format("netbox-rack-{}", id))};
        rack.units = amountOf(record, "u_height");
        rack.model = wordOf(fieldOf(record, "rack_type"));
        rack.widthMetres = quantityOf(record, "outer_width", "outer_unit", "m");
        rack.depthMetres = quantityOf(record, "outer_depth", "outer_unit", "m");
        rack.firstUnit = amountOf(record, "starting_unit").value_or(1);
        rack.countsDown = wordOf(fieldOf(record, "desc_units")) == "true";
        const auto custom = fieldOf(record, "custom_fields");
        if (const auto x = amountOf(custom, "x"), y = amountOf(custom, "y"); x && y)
            rack.at = glm::vec2(*x, *y);
        rack.degrees = amountOf(custom, "turn");
        m_survey.racks.push_back(std::move(rack));
    }

    void addDevices()
    {
        // Supplies are redundant, so their draws are not added up.
        std::map<std::int64_t, double> drawsW;
        for (const auto& [id, port] : m_tables["dcim.powerport"])
            if (const auto watts = amountOf(port, "allocated_draw") ? amountOf(port, "allocated_draw")
                                                                    : amountOf(port, "maximum_draw"))
                drawsW[idOf(fieldOf(port, "device"))] = std::max(drawsW[idOf(fieldOf(port, "device"))], *watts);
        for (const auto& [id, record] : m_tables["dcim.device"]) {
            SurveyedDevice device{assetOf(record, deviceId(id))};
            device.where = rackOf(record);
            device.model = titleOf(follow(record, "device_type", "dcim.devicetype"));
            device.role = wordOf(follow(record, fieldOf(record, "role") ? "role" : "device_role", "dcim.devicerole"));
            device.position = amountOf(record, "position");
            device.watts = drawsW.contains(id) ? std::optional(drawsW[id]) : std::nullopt;
            m_survey.devices.push_back(std::move(device));
        }
    }

    void addPower()
    {
        for (const auto& [id, panel] : m_tables["dcim.powerpanel"])
            m_survey.panels.emplace_back(wordOf(panel), whereIs(panel));
        for (const auto& [id, record] : m_tables["dcim.powerfeed"]) {
            const auto panel = follow(record, "power_panel", "dcim.powerpanel");
            SurveyedFeed feed{wordOf(fieldOf(record, "name")), wordOf(panel),
                              fieldOf(record, "rack") ? rackOf(record) : whereIs(panel)};
            if (const auto volts = amountOf(record, "voltage"), amperes = amountOf(record, "amperage");
                volts && amperes)
                feed.ratingW = feedRatingW(*volts, *amperes, amountOf(record, "max_utilization").value_or(80),
                                           wordOf(fieldOf(record, "phase")) == "three-phase");
            feed.isStandby = wordOf(fieldOf(record, "type")) == "redundant";
            m_feedPlaces[id] = m_survey.feeds.size();
            m_survey.feeds.push_back(std::move(feed));
        }
    }

    struct End {
        std::string model;
        std::int64_t id = -1;
        std::optional<Json> port;
    };

    End endAt(const std::string& model, std::int64_t id, std::optional<Json> nested)
    {
        const auto found = m_tables[model].find(id);
        return {model, id, found == m_tables[model].end() ? nested : found->second};
    }

    void addCables()
    {
        std::map<std::int64_t, std::array<std::vector<End>, 2>> ends;
        for (const auto& [id, record] : m_tables["dcim.cabletermination"]) {
            const auto type = listOf(fieldOf(record, "termination_type"));
            const auto typeRecord =
                type.size() == 2 ? std::nullopt : follow(record, "termination_type", "contenttypes.contenttype");
            const std::string model = type.size() == 2 ? wordOf(type[0]) + '.' + wordOf(type[1])
                                                       : wordOf(fieldOf(typeRecord, "app_label")) + '.' +
                                                             wordOf(fieldOf(typeRecord, "model"));
            ends[idOf(fieldOf(record, "cable"))][wordOf(fieldOf(record, "cable_end")) == "B" ? 1 : 0].push_back(
                endAt(model, idOf(fieldOf(record, "termination_id")), {}));
        }
        for (const auto& [id, cable] : m_tables["dcim.cable"]) {
            auto& sides = ends[id];
            for (const auto& [side, letter] : {std::pair(0, "a"), {1, "b"}}) {
                for (const Json end : listOf(fieldOf(cable, fmt::format("{}_terminations", letter))))
                    sides[side].push_back(endAt(wordOf(fieldOf(end, "object_type")), idOf(fieldOf(end, "object_id")),
                                                fieldOf(end, "object")));
                if (const auto old = fieldOf(cable, fmt::format("termination_{}", letter)))
                    sides[side].push_back(
                        endAt(wordOf(fieldOf(cable, fmt::format("termination_{}_type", letter))), idOf(old), old));
            }
            if (sides[0].empty() || sides[1].empty())
                m_survey.omit("cables with a loose end", fmt::format("cable {}", id));
            // A breakout cable has one end on one side, and several on the other.
            for (std::size_t index = 0;
                 !sides[0].empty() && !sides[1].empty() && index < std::max(sides[0].size(), sides[1].size()); ++index)
                addCable(fmt::format("cable {}", id), sides[0][index % sides[0].size()],
                         sides[1][index % sides[1].size()], quantityOf(cable, "length", "length_unit", "m"));
        }
        // Before it had cables, NetBox named the far end in each port.
        for (const auto& [id, port] : m_tables["dcim.interface"])
            if (const auto far = fieldOf(port, "connected_interface"))
                addCable(fmt::format("interface {}", id), {"dcim.interface", id, port},
                         {"dcim.interface", idOf(far), far}, {});
        for (const auto& [id, port] : m_tables["dcim.powerport"])
            if (const auto outlet = fieldOf(port, "power_outlet"))
                addCable(fmt::format("power port {}", id), {"dcim.powerport", id, port},
                         {"dcim.poweroutlet", idOf(outlet), outlet}, {});
    }

    void addCable(const std::string& origin, End from, End to, std::optional<double> metres)
    {
        if (from.model == "dcim.powerport")
            std::swap(from, to);
        const auto deviceOf = [](const End& end) { return deviceId(idOf(fieldOf(end.port, "device"))); };
        const auto carriesData = [](const End& end) {
            return end.model == "dcim.interface" || end.model == "dcim.frontport" || end.model == "dcim.rearport";
        };
        if (from.model == "dcim.powerfeed" && m_feedPlaces.contains(from.id))
            m_survey.feeds[m_feedPlaces[from.id]].devices.push_back(deviceOf(to));
        else if (from.model == "dcim.poweroutlet" || (carriesData(from) && carriesData(to)))
            m_survey.cables.push_back({origin,
                                       {deviceOf(from), deviceOf(to)},
                                       {wordOf(from.port), wordOf(to.port)},
                                       metres,
                                       gigabitsOf(wordOf(fieldOf(from.port, "type"))),
                                       from.model == "dcim.poweroutlet"});
        else
            m_survey.omit("cables to a circuit or a console", origin);
    }

    simdjson::dom::parser m_parser;
    std::deque<simdjson::dom::document> m_documents;
    std::map<std::string, std::map<std::int64_t, Json>> m_tables;
    std::map<std::int64_t, std::size_t> m_feedPlaces;
    Survey m_survey;
};

NetBox::NetBox() : m_records(std::make_unique<Records>())
{
}

NetBox::~NetBox() = default;

void NetBox::read(const std::string& json, const std::string& name)
{
    m_records->read(json, name);
}

void NetBox::fetch(const std::string& url, const Access& access, const Progress& progress)
{
    constexpr int mostPages = 20'000;
    Access withoutToken = access;
    withoutToken.token = {};
    HttpClient client(url, withoutToken);
    HttpFields headers{{"Accept", "application/json"}};
    if (const std::string token = access.token.isGiven() ? access.token.read() : ""; !token.empty())
        headers.emplace_back("Authorization", (token.starts_with("nbt_") ? "Bearer " : "Token ") + token);
    constexpr std::array lists{"sites",        "locations",   "racks",       "device-types", "devices",
                               "power-panels", "power-feeds", "power-ports", "cables"};
    for (int done = 0; const std::string_view list : lists) {
        progress.advance(double(done++) / lists.size());
        const std::string path = fmt::format("{}/dcim/{}/", client.url().pathTo("/api"), list);
        std::string query =
            list == "devices" ? "?limit=1000&ordering=id&exclude=config_context" : "?limit=1000&ordering=id";
        for (int page = 0; !query.empty(); ++page) {
            const HttpReply reply = client.send({.path = path + query, .headers = headers}, progress.stop);
            if (!reply.isSuccess())
                throw Error(
                    fmt::format("{}{} answered {}{}", client.url().origin(), path, reply.problem(),
                                reply.status == 403 && !access.token.isGiven() ? "; set RHODES_NETBOX_TOKEN" : ""));
            // Behind a proxy `next` can name the wrong host, so only its query counts.
            const std::string next = m_records->read(reply.body, path);
            if (std::exchange(query, next.substr(std::min(next.find('?'), next.size()))) == query || page == mostPages)
                throw Error(fmt::format("{}{} gives pages without end", client.url().origin(), path));
        }
    }
}

Survey NetBox::survey() const
{
    return m_records->survey();
}

} // namespace rhodes
