#include "importers/feeds/plant/redfish_service.h"

#include "importers/feeds/data_feed.h"
#include "twin/core/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>
#include <fmt/format.h>

#include <set>

namespace rhodes {
namespace {

constexpr std::size_t mostResources = 5000;

/// Empty for a link to another origin, which is never followed.
std::string ownUri(const QJsonValue& link)
{
    const QUrl uri(link.toString());
    return uri.isRelative() && uri.authority().isEmpty() && uri.path().startsWith('/')
               ? uri.toEncoded(QUrl::RemoveFragment).toStdString()
               : "";
}

std::string_view lastSegment(std::string_view uri)
{
    uri = uri.substr(0, uri.find_last_not_of('/') + 1);
    return uri.substr(uri.rfind('/') + 1);
}

} // namespace

RedfishService::RedfishService(const FeedSpec& spec) : m_client(spec.address(), spec.access)
{
    if (url().scheme != "https" && !url().isLoopback() &&
        (spec.access.password.isGiven() || spec.access.token.isGiven()))
        throw Error(fmt::format("{} would be sent a password in the clear; use https://", url().origin()));
}

QJsonObject RedfishService::get(const std::string& uri, const std::stop_token& stop)
{
    if (const auto known = m_replies.find(uri); known != m_replies.end())
        return known->second;
    if (m_replies.size() == mostResources)
        throw Error(fmt::format("{} is past the limit of {} resources", url().origin(), withThousands(mostResources)));
    const HttpReply reply = m_client.send(
        {.path = uri, .headers = {{"Accept", "application/json"}, {"OData-Version", "4.0"}}, .mostReplyBytes = 1 << 20},
        stop);
    if (reply.status == 401) {
        if (++m_refusedLogins == 2)
            throw GiveUp(
                fmt::format("{} refused the login twice, and is left alone lest the account lock", url().origin()));
        return get(uri, stop);
    }
    m_refusedLogins = 0;
    if (reply.status == 404)
        return m_replies[uri];
    if (!reply.isSuccess())
        throw Error(fmt::format("{}{} answered {}", url().origin(), uri, reply.problem()));
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(reply.body));
    if (!document.isObject())
        throw Error(fmt::format("{}{} is not a JSON object", url().origin(), uri));
    return m_replies[uri] = document.object();
}

std::vector<std::string> RedfishService::membersOf(QJsonObject collection, const std::stop_token& stop)
{
    std::vector<std::string> members;
    for (std::set<std::string> pages;;) {
        for (const auto& member : collection.value("Members").toArray())
            members.push_back(ownUri(member[u"@odata.id"]));
        const std::string next = ownUri(collection.value("Members@odata.nextLink"));
        if (next.empty() || !pages.insert(next).second || members.size() > mostResources)
            return members;
        collection = get(next, stop);
    }
}

std::vector<RedfishResource> RedfishService::follow(std::span<const std::string> steps, const std::stop_token& stop)
{
    std::vector<RedfishResource> reached{{"/redfish/v1/"}};
    for (const std::string& step : steps) {
        std::set<std::string> seen{""};
        for (const RedfishResource& from : std::exchange(reached, {})) {
            const QJsonObject body = get(from.uri, stop);
            if (const std::string link = ownUri(body[QString::fromStdString(step)][u"@odata.id"]);
                seen.insert(link).second)
                reached.push_back({link, from.labels});
            for (const std::string& member : membersOf(body, stop)) {
                if ((step != "*" && step != lastSegment(member)) || !seen.insert(member).second)
                    continue;
                LabelSet& labels = reached.emplace_back(member, from.labels).labels;
                if (labels.view().empty())
                    labels.addFields(get(member, stop));
            }
        }
    }
    return reached;
}

} // namespace rhodes
