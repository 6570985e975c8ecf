#include "twin/recording/writing/rolling.h"

#include "twin/recording/file/checked_pages.h"

namespace rhodes::storage {
namespace {

std::uint64_t usedBytes(Database& database)
{
    return (database.number("PRAGMA page_count") - database.number("PRAGMA freelist_count")) * pageBytes;
}

/// A small part at a time, so that the buffer stays nearly full and no pause is long. The part is of the
/// tiles and not of the span, which one sample with a wrong clock can stretch over years.
std::optional<Time> nextCut(Database& database, Time from)
{
    Rows rows = database.query("SELECT first_ms FROM tiles WHERE first_ms > ?1 ORDER BY first_ms "
                               "LIMIT 1 OFFSET (SELECT count(*) / 32 FROM tiles WHERE first_ms > ?1)",
                               from);
    return rows.next() ? std::optional(rows.time(0)) : std::nullopt;
}

void dropBefore(Store& store, Time cut)
{
    store.changeContents([&](Contents& contents) { contents.dropBefore(cut); });
    const Contents contents = store.contents();
    for (const MetricId metric : store.metricsWithTracks()) {
        for (const Track& track : store.tracks(metric)) {
            const Time onItsClock = cut - contents.offsetOf(track.key.source);
            forEachTileBefore(store, track, onItsClock, [&](const TileEntry& entry, bool isNeeded) {
                if (!isNeeded)
                    store.write(
                        [&](Database& database) { database.run("DELETE FROM tiles WHERE id = ?", entry.key.id); });
            });
        }
    }
    store.write([&](Database& database) {
        database.run("DELETE FROM summaries WHERE from_ms + ((SELECT width_ms FROM pyramids WHERE id = pyramid) "
                     "<< 2 * level) <= ?",
                     cut);
        database.run("DELETE FROM events WHERE time_ms < ?", cut);
        database.run("DELETE FROM jobs WHERE to_ms < ?", cut);
        database.run(
            "DELETE FROM checkpoints WHERE time_ms < (SELECT max(time_ms) FROM checkpoints WHERE time_ms <= ?)", cut);
    });
}

} // namespace

void rollWithin(Store& store, std::uint64_t budgetBytes)
{
    const std::unique_lock lock(store.keepMutex(), std::try_to_lock);
    while (lock && store.read(usedBytes) > budgetBytes) {
        const auto span = store.contents().span;
        const auto cut =
            store.read([&](Database& database) { return span ? nextCut(database, span->from) : std::nullopt; });
        if (!cut || !span->contains(*cut))
            return;
        dropBefore(store, *cut);
    }
}

} // namespace rhodes::storage
