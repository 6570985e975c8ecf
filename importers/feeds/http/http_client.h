#pragma once

#include "importers/feeds/access.h"
#include "twin/core/progress.h"
#include "twin/core/time.h"

#include <map>
#include <memory>
#include <vector>

namespace rhodes {

struct Url {
    std::string scheme; ///< In lower case; empty for a bare HOST:PORT.
    std::string host;
    int port = 0;     ///< 0 where none was given.
    std::string path; ///< With any query; empty, or starting with "/".

    /// Throws Error for another scheme, or for credentials in the URL, without repeating them.
    static Url parse(std::string_view text, const std::vector<std::string>& schemes);
    bool isLoopback() const;
    /// "https://host:9090"
    std::string origin() const;
    /// `tail` beneath this path, unless the path already ends in it.
    std::string pathTo(std::string_view tail) const;
    /// Empty where the query lacks it.
    std::string queryValue(std::string_view name) const;
};

using HttpFields = std::vector<std::pair<std::string, std::string>>;
/// As a query or the body of a form: "a=1&b=x%20y".
std::string formEncoded(const HttpFields& fields);

struct HttpRequest {
    std::string method = "GET";
    std::string path; ///< From the root of the origin, already encoded.
    HttpFields headers;
    std::string contentType;
    std::string body;
    std::size_t mostReplyBytes = std::size_t(64) << 20;
    Duration timeout = std::chrono::seconds(30); ///< For the whole exchange.
};

struct HttpReply {
    int status = 0;
    std::map<std::string, std::string> headers; ///< Names in lower case.
    std::string body;

    bool isSuccess() const { return status / 100 == 2; }
    /// "401 Unauthorized", with the start of the body where that is plain text.
    std::string problem() const;
};

class ReplyTooLarge : public Error {
public:
    using Error::Error;
};

/// Speaks to one origin, keeping the connection, for one thread at a time. It follows no redirect, so
/// credentials go nowhere else. It sends the token as a bearer, or the user and password as basic.
class HttpClient {
public:
    /// Takes http or https, and contacts nobody. Throws Error.
    HttpClient(std::string_view url, Access access);
    ~HttpClient();

    const Url& url() const;
    /// Gives a reply of any status. Throws Error where there is none, and Cancelled.
    HttpReply send(const HttpRequest& request, const std::stop_token& stop = {});

private:
    struct Connection;
    std::unique_ptr<Connection> m_connection;
};

} // namespace rhodes
