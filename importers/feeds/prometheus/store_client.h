#pragma once

#include "importers/feeds/http/http_client.h"
#include "importers/feeds/prometheus/series_binder.h"

#include <unordered_map>

namespace rhodes {

/// The newest sample that each series has given, so that ranges which overlap give none twice.
using SeriesCursors = std::unordered_map<SeriesId, Time>;

/// Reads the query API of Prometheus, VictoriaMetrics, Mimir or Thanos. It asks for raw samples only: an
/// evaluated query would give other times than theirs, and would repeat a dead series for five minutes.
class StoreClient {
public:
    /// Contacts nobody. Throws Error.
    StoreClient(const FeedSpec& spec, const Bindings& bindings);

    /// Those that have a binding, and that the store may have samples of in the range. Throws Error.
    std::vector<std::string> seriesNames(TimeRange range, const std::stop_token& stop);
    /// Pours the samples of the series of one name, and gives their number. Throws Error.
    std::size_t read(const std::string& name, TimeRange range, Intake& intake, const std::stop_token& stop,
                     SeriesCursors* cursors = nullptr);

private:
    std::string nameOfStore() const { return m_client.url().origin(); }

    HttpClient m_client;
    SeriesBinder m_binder;
};

/// Adds the samples in `range` of a query's reply to the binder's batch, and gives the reply's warnings.
/// Throws Error.
std::vector<std::string> readQueryReply(std::string& json, TimeRange range, SeriesBinder& binder,
                                        SeriesCursors* cursors = nullptr);

} // namespace rhodes
