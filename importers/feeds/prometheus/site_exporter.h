#pragma once

#include "importers/feeds/http/http_server.h"
#include "twin/state/frame.h"

#include <mutex>

namespace rhodes {

/// A simulated frame as an exporter would give it: GPUs as dcgm-exporter does, and all else under Rhodes's
/// own names. Every series says that it is simulated.
std::string exposeSimulated(const Frame& frame);

/// Serves the latest frame of a simulation at /metrics.
class SiteExporter {
public:
    /// Starts to listen. Throws Error.
    SiteExporter(std::string_view address, Access access, FramePtr frame);

    std::string url() const { return m_server.url() + "/metrics"; }
    void show(FramePtr frame);

private:
    std::mutex m_mutex;
    FramePtr m_frame;
    HttpServer m_server;
};

} // namespace rhodes
