#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/open_site.h"
#include "twin/site/site_file.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

ExitCode printSites(const Arguments& /*arguments*/)
{
    const std::vector<BuiltinSite> sites = builtinSites();
    std::size_t nameWidth = 0;
    for (const BuiltinSite& site : sites)
        nameWidth = std::max(nameWidth, site.name.size());
    for (const BuiltinSite& site : sites)
        printResult(fmt::format("{:<{}}  {}\n", site.name, nameWidth, site.title));
    return ExitCode::Success;
}

/// Walks the tree with one growing and shrinking path, so that a line costs one name, not all of them.
class PathPrinter {
public:
    PathPrinter(const Site& site, const std::optional<Kind>& kind) : m_site(site), m_kind(kind) {}

    void print(ObjectId top)
    {
        m_path = top == rootObject ? "" : m_site.path(top);
        visit(top);
        m_lines.flush();
    }

private:
    void visit(ObjectId object)
    {
        if (!m_kind || m_site.kind(object) == *m_kind)
            m_lines.text().append(object == rootObject ? std::string_view("/") : m_path) += '\n';
        const std::size_t length = m_path.size();
        for (const ObjectId child : m_site.children(object)) {
            if (length > 0)
                m_path += '/';
            m_path += m_site.name(child);
            visit(child);
            m_path.resize(length);
        }
    }

    const Site& m_site;
    const std::optional<Kind>& m_kind;
    std::string m_path;
    ResultBuffer m_lines;
};

ExitCode printPaths(const Arguments& arguments)
{
    std::optional<Kind> kind;
    if (arguments.has("--kind"))
        kind = parseKind(arguments.text("--kind"));
    const SitePtr site = openSite(arguments.text("SITE"));
    PathPrinter(*site, kind).print(site->resolve(arguments.find("--under").value_or("/")));
    return ExitCode::Success;
}

} // namespace

Command sitesCommand()
{
    return {"sites", "List the built-in sites", {}, printSites};
}

Command listCommand()
{
    return {"list",
            "List the paths of a site's objects",
            {siteArgument(),
             {"--kind", "KIND", "Only objects of this kind, such as rack or gpu"},
             {"--under", "PATH", "Only this object, by path or alias, and those in it"}},
            printPaths};
}

} // namespace rhodes
