#include "twin/core/files.h"
#include "twin/core/text.h"
#include "twin/core/yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace rhodes {

/// Turns the parser's events into values, within limits that keep a hostile file from exhausting memory.
class YamlBuilder : public YAML::EventHandler {
public:
    static constexpr std::size_t largestTreeBytes = 1 << 30;
    static constexpr std::size_t largestCopyBytes = 64 << 20;
    static constexpr std::size_t deepestNesting = 100;

    explicit YamlBuilder(std::string fileName) : m_file(std::make_shared<const std::string>(std::move(fileName)))
    {
        m_root.m_file = m_file;
    }

    Yaml takeRoot() { return std::move(m_root); }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(make(mark, Yaml::Form::Empty), anchor); }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override
    {
        const auto anchored = m_anchored.find(anchor);
        if (anchored == m_anchored.end())
            make(mark, Yaml::Form::Empty).fail("an alias cannot stand inside the value that it names");
        add(copyOf(anchored->second, m_open.size()), YAML::NullAnchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& text) override
    {
        Yaml value = make(mark, Yaml::Form::Scalar);
        value.m_text = text;
        add(std::move(value), anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override
    {
        open(make(mark, Yaml::Form::List), anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override
    {
        open(make(mark, Yaml::Form::Map), anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Open {
        Yaml value;
        YAML::anchor_t anchor = YAML::NullAnchor;
        std::optional<Yaml> pendingKey;
        std::set<std::string> keys;
    };

    Yaml make(const YAML::Mark& mark, Yaml::Form form)
    {
        Yaml value;
        value.m_form = form;
        value.m_line = mark.line + 1;
        value.m_file = m_file;
        m_treeBytes += sizeof(Yaml);
        if (m_treeBytes > largestTreeBytes)
            value.fail("the file holds more than the limit of 8 million values");
        return value;
    }

    static void checkDepth(const Yaml& value, std::size_t depth)
    {
        if (depth >= deepestNesting)
            value.fail(fmt::format("values nest deeper than the limit of {}", deepestNesting));
    }

    void chargeCopy(const Yaml& value, std::size_t depth)
    {
        checkDepth(value, depth);
        m_copyBytes += sizeof(Yaml) + value.m_text.size() + value.m_key.size();
        if (m_copyBytes > largestCopyBytes)
            value.fail("anchors and aliases expand past the limit of 64 MB");
        for (const Yaml& child : value.m_children)
            chargeCopy(child, depth + 1);
    }

    Yaml copyOf(const Yaml& value, std::size_t depth)
    {
        chargeCopy(value, depth);
        return value;
    }

    void open(Yaml value, YAML::anchor_t anchor)
    {
        checkDepth(value, m_open.size());
        m_open.push_back({std::move(value), anchor});
    }

    void close()
    {
        Open closed = std::move(m_open.back());
        m_open.pop_back();
        add(std::move(closed.value), closed.anchor);
    }

    void add(Yaml value, YAML::anchor_t anchor)
    {
        if (anchor != YAML::NullAnchor)
            m_anchored[anchor] = copyOf(value, 0);
        if (m_open.empty()) {
            if (m_root.m_form == Yaml::Form::Empty)
                m_root = std::move(value);
            else if (value.m_form != Yaml::Form::Empty)
                value.fail("a second YAML document starts here; a file holds one");
            return;
        }
        Open& parent = m_open.back();
        if (parent.value.isMap()) {
            if (!parent.pendingKey) {
                if (!parent.keys.insert(value.text()).second)
                    value.fail(fmt::format(R"(the key "{}" appears twice)", value.text()));
                parent.pendingKey = std::move(value);
                return;
            }
            value.m_key = std::move(parent.pendingKey->m_text);
            value.m_line = parent.pendingKey->m_line;
            parent.pendingKey.reset();
        }
        parent.value.m_children.push_back(std::move(value));
    }

    std::shared_ptr<const std::string> m_file;
    Yaml m_root;
    std::vector<Open> m_open;
    std::map<YAML::anchor_t, Yaml> m_anchored;
    std::size_t m_treeBytes = 0;
    std::size_t m_copyBytes = 0;
};

namespace {

/// The parser's own words say little about the slips that people make most.
std::string_view adviceOn(std::string_view text, int lineIndex)
{
    const auto lines = split(text, '\n');
    const std::string_view line = lines[std::clamp<std::size_t>(lineIndex, 0, lines.size() - 1)];
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos)
        return "; indent with spaces, not tabs";
    if (line.find("\u00A0") != std::string_view::npos)
        return "; the line holds a no-break space, which looks like a space but is none";
    if (trimmed(line).find('\r') != std::string_view::npos)
        return "; its lines end in CR alone, so save it with LF or CRLF";
    if (line.starts_with("```"))
        return "; remove the Markdown fence";
    if (line.find("-{") != std::string_view::npos || line.find(" *") != std::string_view::npos)
        return "; put a pattern in quotes where it has { } or starts with *";
    return {};
}

} // namespace

Yaml Yaml::parse(std::string_view text, std::string fileName)
{
    YamlBuilder builder(fileName);
    std::istringstream stream{std::string(text)};
    try {
        YAML::Parser parser(stream);
        // A bound, because the parser yields empty documents without end at a stray comma.
        constexpr int mostDocuments = 8;
        for (int documents = 0; parser.HandleNextDocument(builder);)
            if (++documents > mostDocuments)
                throw InputError({fileName}, "this is not valid YAML: it holds a stray comma or many documents");
    } catch (const YAML::Exception& error) {
        throw InputError({std::move(fileName), std::max(error.mark.line, 0) + 1},
                         fmt::format("this is not valid YAML: {}{}", error.msg, adviceOn(text, error.mark.line)));
    }
    return builder.takeRoot();
}

Yaml Yaml::load(const std::filesystem::path& file)
{
    return parse(readFile(file, largestYamlBytes), file.string());
}

Yaml Yaml::load(const BuiltinFile& file)
{
    return parse(file.bytes, fmt::format("data/{}", file.path));
}

} // namespace rhodes
