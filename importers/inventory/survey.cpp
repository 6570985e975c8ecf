#include "importers/inventory/survey.h"

#include "twin/core/error.h"
#include "twin/core/text.h"

#include <fmt/format.h>

#include <set>
#include <unordered_map>

namespace rhodes {
namespace {

/// Fills in what one record lacks from another of the same thing.
class Reconciler {
public:
    Reconciler(Asset& kept, const Asset& other, std::vector<std::string>& conflicts)
        : m_kept(kept), m_other(other), m_conflicts(conflicts)
    {
        take("name", kept.name, other.name);
        take("serial", kept.serial, other.serial);
        take("type", kept.model, other.model);
        take("tenant", kept.tenant, other.tenant);
        take("status", kept.status, other.status);
        take("building", kept.where.building, other.where.building);
        take("hall", kept.where.hall, other.where.hall);
        take("row", kept.where.row, other.where.row);
        take("rack", kept.where.rack, other.where.rack);
        take("height", kept.units, other.units);
    }

    void take(const char* what, std::string& own, const std::string& theirs)
    {
        if (own.empty())
            own = theirs;
        else if (!theirs.empty() && slugOf(own) != slugOf(theirs))
            m_conflicts.push_back(fmt::format(R"({}: its {} is "{}" in {}, and "{}" in {})", m_kept.name, what, own,
                                              m_kept.origin, theirs, m_other.origin));
    }

    void take(const char* what, std::optional<double>& own, std::optional<double> theirs)
    {
        std::string text = own ? fmt::format("{:g}", *own) : "";
        take(what, text, theirs ? fmt::format("{:g}", *theirs) : "");
        own = own ? own : theirs;
    }

private:
    const Asset& m_kept;
    const Asset& m_other;
    std::vector<std::string>& m_conflicts;
};

bool couldBeOnePlace(const Whereabouts& one, const Whereabouts& other, bool byHall)
{
    const auto agree = [](const std::string& a, const std::string& b) {
        return a.empty() || b.empty() || lowered(a) == lowered(b);
    };
    return agree(one.building, other.building) && (!byHall || agree(one.hall, other.hall));
}

/// Finds the record, among those that were there at the start, that another one speaks of.
template <typename Record>
class Matcher {
public:
    explicit Matcher(std::vector<Record>& records) : m_records(records)
    {
        for (std::size_t index = 0; index < records.size(); ++index) {
            m_byName.emplace(lowered(records[index].name), index);
            if (isRealSerial(records[index].serial))
                m_bySerial.emplace(lowered(records[index].serial), index);
        }
    }

    Record* find(const Record& other, bool byHall)
    {
        if (const auto same = m_bySerial.find(lowered(other.serial)); same != m_bySerial.end())
            return &m_records[same->second];
        for (auto [named, end] = m_byName.equal_range(lowered(other.name)); named != end && !other.name.empty();
             ++named)
            if (couldBeOnePlace(m_records[named->second].where, other.where, byHall))
                return &m_records[named->second];
        return nullptr;
    }

private:
    std::vector<Record>& m_records;
    std::unordered_multimap<std::string, std::size_t> m_byName;
    std::unordered_map<std::string, std::size_t> m_bySerial;
};

void mergeRacks(Survey& into, std::vector<SurveyedRack>& racks)
{
    Matcher matcher(into.racks);
    for (SurveyedRack& rack : racks) {
        SurveyedRack* kept = matcher.find(rack, true);
        if (!kept) {
            into.racks.push_back(std::move(rack));
            continue;
        }
        Reconciler both(*kept, rack, into.conflicts);
        both.take("turn", kept->degrees, rack.degrees);
        both.take("width", kept->widthMetres, rack.widthMetres);
        both.take("depth", kept->depthMetres, rack.depthMetres);
        both.take("rating", kept->ratingW, rack.ratingW);
        const auto place = [](const SurveyedRack& one) {
            return one.at ? fmt::format("{:g} m, {:g} m", one.at->x, one.at->y) : "";
        };
        std::string own = place(*kept);
        both.take("place", own, place(rack));
        kept->at = kept->at ? kept->at : rack.at;
    }
}

/// Gives what the other source called each device that turned out to be known, and what it is called now.
std::unordered_map<std::string, std::string> mergeDevices(Survey& into, std::vector<SurveyedDevice>& devices)
{
    Matcher matcher(into.devices);
    std::unordered_map<std::string, std::string> renamed;
    for (SurveyedDevice& device : devices) {
        SurveyedDevice* kept = matcher.find(device, false);
        if (!kept) {
            into.devices.push_back(std::move(device));
            continue;
        }
        Reconciler both(*kept, device, into.conflicts);
        both.take("position", kept->position, device.position);
        both.take("power", kept->watts, device.watts);
        both.take("number of GPUs", kept->gpus, device.gpus);
        both.take("GPU", kept->gpuType, device.gpuType);
        kept->role = kept->role.empty() ? device.role : kept->role;
        renamed[device.id.empty() ? device.name : device.id] = kept->id.empty() ? kept->name : kept->id;
    }
    return renamed;
}

} // namespace

std::string slugOf(std::string_view name)
{
    std::string slug;
    for (const char letter : lowered(name))
        if (std::isalnum(std::uint8_t(letter)) || std::uint8_t(letter) > 127 || letter == '.')
            slug += letter;
        else if (!slug.empty() && slug.back() != '-')
            slug += '-';
    return slug.ends_with('-') ? slug.substr(0, slug.size() - 1) : slug;
}

bool isRealSerial(const std::string& serial)
{
    static const std::set<std::string> fillers{"n-a",           "na",        "none",           "null",
                                               "unknown",       "tbd",       "default-string", "to-be-filled-by-o.e.m.",
                                               "not-specified", "0123456789"};
    const std::string slug = slugOf(serial);
    return slug.find_first_not_of("0-") != std::string::npos && !fillers.contains(slug);
}

double feedRatingW(double volts, double amperes, double percent, bool isThreePhase)
{
    return std::abs(volts) * amperes * percent / 100 * (isThreePhase ? 1.732 : 1);
}

void Survey::omit(const std::string& what, const std::string& example, std::size_t count)
{
    Omission& omission = omissions[what];
    omission.count += count;
    if (!example.empty() && omission.examples.size() < 3)
        omission.examples.push_back(example);
}

void Survey::merge(Survey other)
{
    mergeRacks(*this, other.racks);
    const auto renamed = mergeDevices(*this, other.devices);
    const auto rename = [&](std::string& device) {
        if (const auto known = renamed.find(device); known != renamed.end())
            device = known->second;
    };
    for (SurveyedCable& cable : other.cables)
        std::ranges::for_each(cable.devices, rename);
    for (SurveyedFeed& feed : other.feeds)
        std::ranges::for_each(feed.devices, rename);
    std::ranges::move(other.buildings, std::back_inserter(buildings));
    std::ranges::move(other.cables, std::back_inserter(cables));
    std::ranges::move(other.panels, std::back_inserter(panels));
    std::ranges::move(other.feeds, std::back_inserter(feeds));
    for (const auto& [slug, model] : other.models) {
        SurveyedModel& kept = models.try_emplace(slug, model).first->second;
        kept = {kept.title, kept.units ? kept.units : model.units, kept.massKg ? kept.massKg : model.massKg,
                kept.watts ? kept.watts : model.watts, kept.hasOutlets || model.hasOutlets};
    }
    for (const auto& [what, omission] : other.omissions) {
        omit(what, {}, omission.count);
        for (const std::string& example : omission.examples)
            omit(what, example, 0);
    }
}

void Survey::narrowTo(const std::vector<std::string>& wanted)
{
    std::set<std::string> known(buildings.begin(), buildings.end());
    for (const SurveyedRack& rack : racks)
        known.insert(rack.where.building);
    for (const SurveyedDevice& device : devices)
        known.insert(device.where.building);
    std::set<std::string> kept;
    for (const std::string& name : wanted)
        if (kept.insert(slugOf(name)); std::ranges::count(known, slugOf(name), slugOf) == 0)
            throw Error(unknownName("site or building", name, std::vector(known.begin(), known.end())));
    const auto isElsewhere = [&](const auto& thing) { return !kept.contains(slugOf(thing.where.building)); };
    std::erase_if(buildings, [&](const std::string& name) { return !kept.contains(slugOf(name)); });
    std::erase_if(panels, [&](const auto& panel) { return !kept.contains(slugOf(panel.second.building)); });
    std::erase_if(feeds, isElsewhere);
    omit("racks and devices in other buildings", {},
         std::erase_if(racks, isElsewhere) + std::erase_if(devices, isElsewhere));
}

} // namespace rhodes
