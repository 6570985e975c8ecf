#include "importers/feeds/plant/json_fields.h"

#include "twin/core/text.h"
#include "twin/state/column.h"

#include <QJsonArray>
#include <QVariant>

namespace rhodes {

void LabelSet::addFields(const QJsonObject& object)
{
    constexpr qsizetype longestText = 256;
    for (auto field = object.begin(); field != object.end(); ++field) {
        const QVariant value = field.value().toVariant();
        const QString text = field.value().isArray() ? value.toStringList().join(',') : value.toString();
        if (!text.isEmpty() && text.size() <= longestText)
            set(field.key().toStdString(), text.toStdString());
    }
}

std::string LabelSet::get(const std::string& name) const
{
    const auto found = m_values.find(name);
    return found != m_values.end() ? found->second : "";
}

std::vector<Label> LabelSet::view() const
{
    std::vector<Label> labels;
    for (const auto& [name, value] : m_values)
        labels.push_back({name, value});
    return labels;
}

QJsonValue jsonAt(QJsonValue root, std::string_view path)
{
    for (const std::string_view step : split(path, '.')) {
        const QString key = QString::fromUtf8(step);
        root = root.isArray() ? std::as_const(root)[key.toInt()] : std::as_const(root)[key];
    }
    return root;
}

double fromJson(const ValueRule& rule, const QJsonValue& value)
{
    if (value.isString())
        return rule.fromText(value.toString().toStdString());
    if (value.isBool()) {
        const double named = rule.fromText(value.toBool() ? "true" : "false");
        return std::isnan(named) ? rule.fromNumber(value.toBool() ? 1 : 0) : named;
    }
    return value.isDouble() ? rule.fromNumber(value.toDouble()) : missingValue;
}

} // namespace rhodes
