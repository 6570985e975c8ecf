#include "importers/feeds/bindings/value_rule.h"

#include "twin/core/text.h"
#include "twin/core/units.h"
#include "twin/state/column.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

MetricId metricOfBinding(const BindingEntry& binding, const MetricRegistry& metrics)
{
    const Yaml& name = binding.at("metric");
    return name.located([&] { return metrics.resolve(name.text()); });
}

/// Makes "No Leak", "NoLeak" and "no_leak" the same.
std::string asWord(std::string_view text)
{
    std::string word = lowered(text);
    std::erase_if(word, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return word;
}

} // namespace

Conversion::Conversion(std::string_view unit, const Metric& metric, double scale)
{
    // Far from the zero, whose offset would otherwise cost the slope its last digits.
    constexpr double far = 0x1p200;
    const auto zero = convertUnit(0, unit, metric.unit);
    if (!zero)
        throw Error(fmt::format(R"("{}" cannot be converted to the unit of {}, which is {})", unit, metric.name,
                                metric.unit.empty() ? "a plain number" : metric.unit));
    m_offset = *zero;
    m_multiplier = *convertUnit(far, unit, metric.unit) / far * scale;
    if (const double whole = std::round(1 / m_multiplier); std::abs(whole * m_multiplier - 1) < 1e-12) {
        m_multiplier = 1;
        m_divisor = whole;
    }
}

ValueRule::ValueRule(const BindingEntry& binding, const MetricRegistry& metrics)
    : ValueRule(metricOfBinding(binding, metrics), metrics)
{
    if (const Yaml* scale = binding.find("scale"))
        m_scale = scale->quantity("");
    const Yaml* unit = binding.find("unit");
    m_statesUnit = unit != nullptr;
    m_conversion = binding.own->located(
        [&] { return Conversion(unit != nullptr ? unit->text() : m_metric->unit, *m_metric, m_scale); });
    for (const Yaml& blank : binding.itemsOf("blank"))
        m_leastBlank = std::min(m_leastBlank, m_blanks.emplace_back(blank.quantity("")));
    if (const Yaml* values = binding.find("values")) {
        for (const Yaml& value : values->entries()) {
            const double meaning = m_metric->states.empty() ? value.quantity(m_metric->unit)
                                                            : double(value.oneOf("state", m_metric->states));
            if (const auto code = parseNumber(value.key()))
                m_codes.emplace_back(*code, meaning);
            else
                m_words.emplace_back(asWord(value.key()), meaning);
        }
    }
    for (std::size_t state = 0; state < m_metric->states.size(); ++state)
        m_words.emplace_back(asWord(m_metric->states[state]), double(state));
}

ValueRule ValueRule::inUnit(std::string_view unit) const
{
    ValueRule rule = *this;
    if (m_metric->unit.empty())
        return rule;
    if (unit.empty() && !m_statesUnit)
        throw Error(fmt::format("it states no unit, so its binding to {} must", m_metric->name));
    if (!m_statesUnit || (!unit.empty() && convertUnit(0, unit, m_metric->unit)))
        rule.m_conversion = Conversion(unit, *m_metric, m_scale);
    return rule;
}

double ValueRule::fromCode(double number) const
{
    if (std::ranges::find(m_blanks, number) != m_blanks.end())
        return missingValue;
    if (m_codes.empty())
        return m_conversion(number);
    const auto code = std::ranges::find(m_codes, number, &std::pair<double, double>::first);
    return code != m_codes.end() ? code->second : missingValue;
}

double ValueRule::fromText(std::string_view text) const
{
    if (const auto number = parseNumber(trimmed(text)))
        return fromNumber(*number);
    const auto word = std::ranges::find(m_words, asWord(trimmed(text)), &std::pair<std::string, double>::first);
    return word != m_words.end() ? word->second : missingValue;
}

} // namespace rhodes
