#include "importers/tables/table.h"

#include "twin/core/text.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace rhodes {
namespace {

namespace json = simdjson::ondemand;

/// Stands for a nested list, which no cell can hold.
constexpr std::string_view listOfRecords = "[{...}]";
constexpr std::string_view otherList = "[...]";

/// One pass over the records of a JSON text, giving each member of a nested object as "outer.inner".
class RecordWalk {
public:
    using MemberVisitor = std::function<void(const std::string& name, std::string_view text)>;
    using RecordVisitor = std::function<bool(long line, double fractionRead)>;

    RecordWalk(const std::string& text, const std::string& fileName, MemberVisitor onMember, RecordVisitor onRecord)
        : m_text(text), m_fileName(fileName), m_counted(text.data()), m_onMember(std::move(onMember)),
          m_onRecord(std::move(onRecord))
    {
    }

    /// The text is objects or lists of them, one after another; or one object with the list at `pointer`.
    void run(const std::string& pointer)
    {
        json::parser parser;
        try {
            json::document_stream stream = parser.iterate_many(m_text, std::max<std::size_t>(m_text.size() + 1, 64));
            for (auto result : stream) {
                json::value top = pointer.empty() ? result.get_value() : result.at_pointer(pointer);
                if (!(top.raw_json_token().starts_with('[') ? walkList(top.get_array()) : walkRecord(top)))
                    return;
            }
            if (const std::size_t rest = stream.truncated_bytes(); rest > 0) {
                moveTo(m_text.data() + m_text.size() - std::min(rest, m_text.size()));
                fail("the JSON that starts here is cut off, or its brackets or quotes do not pair up");
            }
        } catch (const simdjson::simdjson_error& error) {
            fail(fmt::format("invalid JSON here or below: {}", error.what()));
        }
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { throw InputError({m_fileName, m_line}, cause); }

    void moveTo(const char* place)
    {
        if (place > m_counted)
            m_line += std::count(std::exchange(m_counted, place), place, '\n');
    }

    bool walkList(json::array list)
    {
        for (json::value record : list)
            if (!walkRecord(record))
                return false;
        return true;
    }

    bool walkRecord(json::value record)
    {
        const std::string_view token = record.raw_json_token();
        moveTo(token.data());
        if (!token.starts_with('{'))
            fail(R"(expected a record such as {"time": ...})");
        walkObject(record.get_object(), 0);
        return m_onRecord(m_line, double(m_counted - m_text.data()) / double(m_text.size()));
    }

    void walkObject(json::object object, int depth)
    {
        if (constexpr int deepest = 32; depth > deepest)
            fail(fmt::format("objects nest deeper than the limit of {}", deepest));
        const std::size_t outerLength = m_name.size();
        for (json::field member : object) {
            m_name += trimmed(member.unescaped_key().value());
            json::value value = member.value();
            const std::string_view token = value.raw_json_token();
            if (token.starts_with('{')) {
                m_name += '.';
                walkObject(value.get_object(), depth + 1);
            } else if (token.starts_with('[')) {
                m_onMember(m_name, *token.end() == '{' ? listOfRecords : otherList);
            } else {
                const std::string_view text = trimmed(token.starts_with('"') ? value.get_string().value() : token);
                m_onMember(m_name, token.starts_with("null") ? "" : text);
            }
            m_name.resize(outerLength);
        }
    }

    const std::string& m_text;
    const std::string& m_fileName;
    const char* m_counted;
    long m_line = 1;
    std::string m_name;
    MemberVisitor m_onMember;
    RecordVisitor m_onRecord;
};

class JsonTable : public Table {
public:
    JsonTable(std::string text, std::string fileName) : Table(std::move(fileName)), m_text(std::move(text))
    {
        m_text.reserve(m_text.size() + simdjson::SIMDJSON_PADDING);
        findColumns();
    }

    void forEachRow(const Visitor& visit) const override
    {
        std::vector<std::string_view> cells(columns().size());
        std::size_t column = 0;
        std::int64_t number = 0;
        const auto onMember = [&](const std::string& name, std::string_view text) {
            column = columnOf(name, column + 1);
            cells[column] = text;
        };
        const auto onRecord = [&](long line, double fractionRead) {
            const bool wantsMore = visit({cells, number++, line, fractionRead});
            std::ranges::fill(cells, std::string_view());
            return wantsMore;
        };
        RecordWalk(m_text, fileName(), onMember, onRecord).run(m_pointer);
    }

private:
    /// Records mostly keep one order, which saves the look-up.
    std::size_t columnOf(const std::string& name, std::size_t expected) const
    {
        return expected < columns().size() && columns()[expected] == name ? expected : m_columnByName.at(name);
    }

    /// Any record may bring a new member, so this reads them all.
    void findColumns()
    {
        constexpr std::size_t mostColumns = 10'000;
        std::vector<std::string> names;
        std::vector<std::string> lists;
        std::int64_t recordCount = 0;
        const auto onMember = [&](const std::string& name, std::string_view text) {
            if (!m_columnByName.try_emplace(name, names.size()).second)
                return;
            names.push_back(name);
            if (names.size() > mostColumns)
                throw Error(
                    fmt::format("{} has more than {} different members", fileName(), withThousands(mostColumns)));
            if (text == listOfRecords)
                lists.push_back(name);
        };
        RecordWalk(m_text, fileName(), onMember, [&](long, double) { return ++recordCount > 0; }).run(m_pointer);
        setHeader(std::move(names), 0);

        // A reply such as {"status": "ok", "data": [{...}, {...}]}.
        if (recordCount == 1 && lists.size() == 1 && m_pointer.empty()) {
            m_pointer = '/' + lists.front();
            std::ranges::replace(m_pointer, '.', '/');
            m_columnByName.clear();
            findColumns();
        }
    }

    std::string m_text;
    std::string m_pointer;
    std::unordered_map<std::string, std::size_t> m_columnByName;
};

} // namespace

std::unique_ptr<Table> jsonTable(std::string text, std::string fileName)
{
    return std::make_unique<JsonTable>(std::move(text), std::move(fileName));
}

} // namespace rhodes
