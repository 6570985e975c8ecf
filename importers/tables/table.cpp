#include "importers/tables/table.h"

#include "twin/core/files.h"
#include "twin/core/text.h"

#include <QStringDecoder>
#include <fmt/format.h>

namespace rhodes {
namespace {

constexpr std::uintmax_t tableLimitBytes = 4000ULL << 20;

std::string readUtf8(const std::filesystem::path& file)
{
    std::string bytes = readFile(file, tableLimitBytes);
    const auto encoding = QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8);
    if (encoding != QStringConverter::Utf8)
        return QString(QStringDecoder(encoding).decode(bytes)).toStdString();
    if (!QByteArrayView(bytes).isValidUtf8())
        throw Error(fmt::format("{} is not UTF-8 text; save it as CSV or JSON in UTF-8", file.string()));
    if (constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF"; bytes.starts_with(byteOrderMark))
        bytes.erase(0, byteOrderMark.size());
    return bytes;
}

/// A log line such as "[812.3] ..." starts with a bracket too.
bool looksLikeJson(std::string_view text)
{
    return text.starts_with('{') || (text.starts_with('[') && trimmed(text.substr(1)).find_first_of("{[]") == 0);
}

} // namespace

void Table::setHeader(std::vector<std::string> columns, long linesAbove)
{
    m_columns = std::move(columns);
    m_linesAboveHeader = linesAbove;
}

std::unique_ptr<Table> openTable(const std::filesystem::path& file, const HeaderTest& marksHeader)
{
    std::string text = readUtf8(file);
    const std::string_view content = trimmed(text);
    if (content.empty())
        throw Error(fmt::format("{} is empty", file.string()));
    if (looksLikeJson(content))
        return jsonTable(std::move(text), file.string());
    if (lowered(file.extension().string()).find("json") != std::string::npos)
        throw InputError({file.string()}, "JSON must start with [ or {, with no comment or other text above it");
    return delimitedTable(std::move(text), file.string(), marksHeader);
}

} // namespace rhodes
