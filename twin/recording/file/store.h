#pragma once

#include "twin/recording/file/contents.h"
#include "twin/recording/tiles/bytes.h"
#include "twin/recording/tiles/tile.h"

#include <list>
#include <mutex>

namespace rhodes::storage {

/// Ids rise in the order of writing, which is what orders samples of one time.
struct TileKey {
    std::int64_t track = 0;
    std::int64_t id = 0;

    friend auto operator<=>(TileKey, TileKey) = default;
};

/// What the index knows of a tile. Its times are on its source's clock.
struct TileEntry {
    TileKey key;
    Time first;
    Time last;
    Members members;
};

enum class Direction : std::uint8_t { Forwards, Backwards };

/// The database of one recording, with what is kept of it in memory. A writer, its worker and any
/// readers share it. Each holds a lock for one tile or one page of rows, so none waits long.
class Store {
public:
    enum class Start : std::uint8_t { Blank, FromTables };
    Store(Database database, Start start);

    /// Runs `work` alone on the database.
    auto read(const auto& work)
    {
        const std::scoped_lock lock(m_databaseMutex);
        return blamingFile([&] { return work(database()); });
    }
    /// As read. After a failure SQLite may have ended the transaction, so every later write fails too.
    void write(const std::function<void(Database&)>& work);
    /// Drops any transaction that is open.
    void close();

    /// Takes in first what another program has committed since.
    Contents contents();
    void changeContents(const std::function<void(Contents&)>& change);
    /// By block, then source.
    std::vector<Track> tracks(MetricId metric) const;
    std::vector<MetricId> metricsWithTracks() const;

    /// The next few tiles after a position, in order of first time and then id.
    std::vector<TileEntry> entries(std::int64_t track, Direction direction, Time first, std::int64_t id);
    /// Null where a rolling buffer has dropped it.
    TilePtr tile(const TileEntry& entry);
    /// As tile, and keeps it a while: seeks come back to the same few.
    TilePtr cachedTile(const TileEntry& entry);
    Tile decode(std::string_view bytes) const;

    /// A new tile can be read at once, and can grow until it is written.
    TileKey addTile(const TrackKey& track, Tile tile);
    void addRow(TileKey key, Time time, std::span<const Code> codes, std::span<const Code> previous);
    void writeTile(TileKey key);
    /// Gives the metrics that had any.
    std::vector<MetricId> removeTracks(SourceId source);
    /// Puts all that is only in memory into the database or a copy of it, from within `read` or `write`.
    void writeRest(Database& destination) const;

private:
    struct Unwritten {
        Track* track;
        Tile tile;
    };

    auto blamingFile(const auto& work) const
    {
        try {
            return work();
        } catch (const Malformed&) {
            failDamaged(m_name);
        }
    }
    Database& database();
    void readTables(Database& database);
    TilePtr copyOfUnwritten(TileKey key) const;

    const std::string m_name;

    std::mutex m_databaseMutex; ///< Taken before m_mutex where both are.
    std::optional<Database> m_database;
    std::exception_ptr m_writeFailure;
    std::optional<std::int64_t> m_dataVersion;

    mutable std::mutex m_mutex;
    Contents m_contents;
    Tracks m_tracks;
    std::int64_t m_lastTrackId = 0;
    std::int64_t m_lastTileId = 0;
    std::map<TileKey, Unwritten> m_unwritten;
    std::list<std::pair<TileKey, TilePtr>> m_cache; ///< The most recently used first.
    std::map<TileKey, decltype(m_cache)::iterator> m_cacheIndex;
    std::size_t m_cacheBytes = 0;
};

/// The tiles of a track in order of their first times, read from the index a page at a time.
class TileWalk {
public:
    /// Forwards, it starts early enough to meet every tile that reaches `time`. Backwards, it starts
    /// with the last that begins at or before `time`.
    TileWalk(Store& store, const Track& track, Direction direction, Time time);

    /// Null at the end; valid until the next call.
    const TileEntry* next();

private:
    Store* m_store;
    std::int64_t m_track;
    Direction m_direction;
    std::vector<TileEntry> m_page;
    std::size_t m_position = 0;
};

} // namespace rhodes::storage
