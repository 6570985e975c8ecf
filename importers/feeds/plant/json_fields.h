#pragma once

#include "importers/feeds/bindings/selector.h"
#include "importers/feeds/bindings/value_rule.h"

#include <QJsonObject>

#include <map>

namespace rhodes {

/// Labels that own their text.
class LabelSet {
public:
    void set(const std::string& name, std::string value) { m_values[name] = std::move(value); }
    /// Each text, number or truth value under its key, and each list of texts joined by commas.
    void addFields(const QJsonObject& object);
    std::string get(const std::string& name) const;
    /// Valid until the next change.
    std::vector<Label> view() const;

private:
    std::map<std::string, std::string> m_values;
};

/// The value at "a.b.0.c"; undefined where there is none.
QJsonValue jsonAt(QJsonValue root, std::string_view path);
/// Missing for null, and for anything else that the rule makes nothing of.
double fromJson(const ValueRule& rule, const QJsonValue& value);

} // namespace rhodes
