#include "twin/recording/writing/rolling.h"

#include "twin/recording/file/checked_pages.h"

namespace rhodes::storage {
namespace {

std::uint64_t usedBytes(Store& store)
{
    return store.read([](Database& database) {
        return (database.number("PRAGMA page_count") - database.number("PRAGMA freelist_count")) * pageBytes;
    });
}

void dropBefore(Store& store, Time cut)
{
    store.changeContents([&](Contents& contents) {
        contents.span->from = cut;
        contents.firstSample = cut;
        contents.start.reset();
        contents.revisions.erase(contents.revisions.begin(), std::prev(contents.revisions.upper_bound(cut)));
    });
    for (const MetricId metric : store.metricsWithTracks()) {
        // The tile that the cut falls in stays, however old: it has the state at the cut.
        for (const Track& track : store.tracks(metric)) {
            store.write([&](Database& database) {
                database.run("DELETE FROM tiles WHERE track = ?1 AND first_ms < "
                             "(SELECT max(first_ms) FROM tiles WHERE track = ?1 AND first_ms <= ?2)",
                             track.id, cut);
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
    if (usedBytes(store) <= budgetBytes)
        return;
    // A small part at a time, so that the buffer stays nearly full and no pause is long.
    constexpr int parts = 32;
    const TimeRange span = *store.contents().span;
    dropBefore(store, span.from + span.length() / parts);
}

} // namespace rhodes::storage
