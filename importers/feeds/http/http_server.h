#pragma once

#include "importers/feeds/http/http_client.h"

struct MHD_Connection;

namespace rhodes {

inline constexpr std::size_t mostRequestBytes = std::size_t(16) << 20;

struct ServedRequest {
    std::string_view method;
    std::string_view path;
    std::string_view body;
    MHD_Connection* connection = nullptr;

    /// Empty where there is none.
    std::string_view header(const char* name) const;
};

struct ServedReply {
    int status = 200;
    std::string body;
    std::string contentType = "text/plain; charset=utf-8";
};

/// Answers requests, one at a time, on a thread of its own, and answers /healthz itself. With a
/// certificate it speaks TLS. With a token it refuses every other path without it, before it reads the body.
class HttpServer {
public:
    using Handler = std::function<ServedReply(const ServedRequest&)>;
    /// Told of each request that is refused before it reaches the handler.
    using RefusalHandler = std::function<void(const ServedReply&)>;

    /// `address` is HOST:PORT. Throws Error, also for any address but loopback without a token.
    HttpServer(std::string_view address, Access access);
    ~HttpServer();

    /// Takes the port, where it has not yet. Throws Error.
    void bind();
    /// Throws Error.
    void start(Handler handler, RefusalHandler onRefusal = {});
    /// Returns once no handler runs, and frees the port.
    void stop();
    /// "http://127.0.0.1:9400"
    std::string url() const;

private:
    struct Daemon;
    std::unique_ptr<Daemon> m_daemon;
};

} // namespace rhodes
