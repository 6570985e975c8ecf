#include "twin/recording/writing/event_writer.h"

#include "twin/recording/file/follower.h"
#include "twin/recording/file/happenings.h"

namespace rhodes::storage {
namespace {

auto identityOf(const Event& event)
{
    return std::tuple(event.time, event.object, event.type, event.severity, event.text);
}

} // namespace

EventWriter::EventWriter(std::shared_ptr<Store> store)
    : m_store(std::move(store)),
      m_lastId(m_store->read([](Database& database) { return database.number("SELECT max(id) FROM events"); }))
{
}

const std::map<EventWriter::Identity, EventId>& EventWriter::earlierEvents(SourceId source)
{
    const auto [entry, isFirstUse] = m_earlier.try_emplace(source);
    std::map<Identity, EventId>& events = entry->second;
    if (isFirstUse)
        Recording(std::make_shared<Follower>(m_store))
            .forEachEvent(allTime, [&](const Event& event) { events.emplace(identityOf(event), event.id); }, source);
    return events;
}

EventId EventWriter::add(SourceId source, Event event)
{
    const auto& earlier = earlierEvents(source);
    if (const auto found = earlier.empty() ? earlier.end() : earlier.find(identityOf(event)); found != earlier.end()) {
        ++m_repeatCount;
        return found->second;
    }
    if (event.id.number == 0)
        event.id.number = m_lastId + 1;
    m_lastId = std::max(m_lastId, event.id.number);
    m_store->write([&](Database& database) { insertEvent(database, source, event); });
    m_store->changeContents([&](Contents& contents) { contents.widenSpan({event.time, event.time + tick}); });
    return event.id;
}

} // namespace rhodes::storage
