#include "importers/feeds/http/http_client.h"
#include "twin/core/text.h"

#include <QHostAddress>
#include <QUrlQuery>
#include <fmt/format.h>

namespace rhodes {

Url Url::parse(std::string_view text, const std::vector<std::string>& schemes)
{
    const bool hasScheme = text.find("://") != std::string_view::npos;
    const QString whole = QString::fromUtf8(trimmed(text));
    const QUrl parsed(hasScheme ? whole : "//" + whole);
    // An address that does not parse may hold a password too.
    if (!parsed.userInfo().isEmpty() || (!parsed.isValid() && whole.contains('@')))
        throw Error("an address holds a user or password; give those in the environment or in a file");

    Url url{.scheme = parsed.scheme().toStdString(),
            .host = parsed.host(QUrl::FullyEncoded).toStdString(),
            .port = parsed.port(0),
            .path = parsed.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority | QUrl::RemoveFragment).toStdString()};
    if (url.path.starts_with('?'))
        url.path = fmt::format("/{}", url.path);
    if (!parsed.isValid() || url.host.empty() || std::ranges::find(schemes, url.scheme) == schemes.end()) {
        std::vector<std::string> forms;
        for (const std::string& scheme : schemes)
            forms.push_back(scheme.empty() ? "HOST:PORT" : scheme + "://HOST:PORT");
        throw Error(
            fmt::format(R"("{}" is not an address like {})", text.substr(0, text.find('?')), fmt::join(forms, " or ")));
    }
    return url;
}

bool Url::isLoopback() const
{
    return host == "localhost" || QHostAddress(QString::fromStdString(host)).isLoopback();
}

std::string Url::origin() const
{
    return fmt::format("{}{}{}{}", scheme, scheme.empty() ? "" : "://",
                       host.find(':') == std::string::npos ? host : '[' + host + ']',
                       port != 0 ? fmt::format(":{}", port) : "");
}

std::string Url::pathTo(std::string_view tail) const
{
    const auto queryStart = std::min(path.find('?'), path.size());
    std::string base = path.substr(0, queryStart);
    base.erase(base.find_last_not_of('/') + 1);
    return fmt::format("{}{}{}", base, base.ends_with(tail) ? "" : tail, path.substr(queryStart));
}

std::string Url::queryValue(std::string_view name) const
{
    const QUrlQuery query(QUrl(QString::fromStdString(path)));
    return query.queryItemValue(QString::fromUtf8(name), QUrl::FullyDecoded).toStdString();
}

std::string formEncoded(const HttpFields& fields)
{
    QByteArrayList pairs;
    for (const auto& [name, value] : fields)
        pairs.push_back(QByteArray::fromStdString(name).toPercentEncoding() + '=' +
                        QByteArray::fromStdString(value).toPercentEncoding());
    return pairs.join('&').toStdString();
}

} // namespace rhodes
