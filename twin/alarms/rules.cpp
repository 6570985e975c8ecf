#include "twin/alarms/rules.h"

#include "twin/core/text.h"
#include "twin/core/yaml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rhodes {
namespace {

using Words = std::vector<std::string>;

/// The key that selects each test, and the keys that only it takes.
struct TestKeys {
    Rule::Test test;
    Words keys;
};

const std::vector<TestKeys>& testKeys()
{
    using enum Rule::Test;
    static const std::vector<TestKeys> all{
        {Rising, {"rises_by", "metric", "above"}},
        {AbovePeers, {"above_peers", "metric", "at_equal", "deadband"}},
        {Heading, {"rises_to", "metric", "offset", "within"}},
        {Heading, {"falls_to", "metric", "offset", "within"}},
        {Above, {"above", "metric", "offset", "deadband"}},
        {Below, {"below", "metric", "offset", "deadband"}},
        {Is, {"is", "metric"}},
        {Stale, {"stale"}},
        {Redundancy, {"redundancy", "kind"}},
        {Signal, {"signal"}},
    };
    return all;
}

const TestKeys& testOf(const Yaml& entry)
{
    const Words common{"says", "priority", "urgent_from", "delay", "effect", "follows", "runbook", "if_bound"};
    const auto found = std::ranges::find_if(testKeys(), [&](const auto& test) { return entry.find(test.keys[0]); });
    Words allowed = common;
    for (const TestKeys& test : testKeys()) {
        if (found == testKeys().end() || &test == &*found)
            allowed.insert(allowed.end(), test.keys.begin(), test.keys.end());
    }
    entry.allowKeys(allowed);
    if (found == testKeys().end())
        entry.fail("a rule needs one of above, below, is, stale, rises_by, above_peers, rises_to, falls_to, "
                   "redundancy or signal");
    return *found;
}

Reliance readReliance(const Yaml& value)
{
    static const Words words{"host", "power", "coolant", "pumps", "fabric"};
    return Reliance(value.oneOf("network", words));
}

/// A difference of temperatures is in kelvin, without the offset of the scale.
double readDifference(const Yaml& value, const Metric& metric)
{
    if (metric.unit == "°C" && !trimmed(value.text()).ends_with('K'))
        value.fail("write a difference of temperatures in K");
    return value.quantity(metric.unit == "°C" ? "K" : metric.unit);
}

Limit readLimit(const Yaml& entry, const Yaml& value, const Metric& metric)
{
    const Yaml* offset = entry.find("offset");
    Limit limit{.number = offset ? readDifference(*offset, metric) : 0};
    if (std::string_view text = value.text(); takeNumber(text)) {
        limit.number += value.quantity(metric.unit);
        return limit;
    }
    Words figures;
    for (const FigureSchema& schema : figureSchemas(metric.kind)) {
        if (schema.unit == metric.unit && schema.words.empty())
            figures.push_back(schema.key);
    }
    if (figures.empty())
        value.fail(fmt::format(R"("{}" is not a number)", value.text()));
    limit.figure = figures[value.oneOf("figure", figures)];
    return limit;
}

MetricId readMetric(const Yaml& name, const MetricRegistry& metrics)
{
    const MetricId metric = name.located([&] { return metrics.resolve(name.text()); });
    if (metrics[metric].kind == Kind::Job)
        name.fail("an alarm needs a place, and a job has none");
    return metric;
}

void readTest(Rule& rule, const Yaml& entry, const Yaml& selector, const MetricRegistry& metrics)
{
    const Metric& metric = metrics[rule.metric];
    if (const Yaml* deadband = entry.find("deadband"))
        rule.deadband = std::abs(readDifference(*deadband, metric));
    switch (rule.test) {
    case Rule::Test::Heading:
        rule.within = entry.at("within").duration();
        rule.falls = selector.key() == "falls_to";
        [[fallthrough]];
    case Rule::Test::Above:
    case Rule::Test::Below:
        rule.limit = readLimit(entry, selector, metric);
        break;
    case Rule::Test::Is:
        if (metric.states.empty())
            selector.fail(fmt::format("{} is not a state; use above or below", metric.name));
        rule.limit.number = double(selector.oneOf("state", metric.states));
        break;
    case Rule::Test::Rising:
        rule.factor = selector.quantity("");
        rule.limit.number = entry.at("above").quantity(metric.unit);
        if (rule.factor <= 1 || rule.limit.number <= 0)
            selector.fail("rises_by must be over 1, and above over 0");
        break;
    case Rule::Test::AbovePeers:
        rule.limit.number = readDifference(selector, metric);
        rule.equalMetric = readMetric(entry.at("at_equal"), metrics);
        if (metrics[rule.equalMetric].kind != metric.kind)
            entry.at("at_equal").fail("both metrics must be of one kind");
        break;
    case Rule::Test::Redundancy:
        rule.reliance = readReliance(selector);
        break;
    case Rule::Test::Stale:
    case Rule::Test::Signal:
        break;
    }
}

Rule readCommon(const Yaml& entry, Rule::Test test)
{
    static const Words effects{"none", "strains", "stops"};
    Rule rule{.name = entry.key(),
              .test = test,
              .says = entry.at("says").text(),
              .priority = Priority(entry.at("priority").integer(1, 4)),
              .runbook = entry.textOr("runbook", "")};
    if (!rule.runbook.empty() && !isWebAddress(rule.runbook))
        entry.at("runbook").fail("a runbook is an http or https address");
    if (const Yaml* count = entry.find("urgent_from"))
        rule.urgentFrom = std::uint32_t(count->integer(1, mostObjects));
    if (const Yaml* delay = entry.find("delay"))
        rule.delay = delay->duration();
    if (const Yaml* effect = entry.find("effect"))
        rule.effect = Effect(effect->oneOf("effect", effects));
    for (const Yaml& way : entry.itemsOf("follows"))
        rule.follows.push_back(readReliance(way));
    return rule;
}

std::vector<Rule> readRule(const Yaml& entry, const MetricRegistry& metrics)
{
    const auto& [test, keys] = testOf(entry);
    const Yaml& selector = entry.at(keys[0]);
    Rule rule = readCommon(entry, test);
    if (test == Rule::Test::Signal) {
        static const Words signals{"feed-silent", "disk-full", "incident-expiring", "incident-unsaved"};
        if (signals[selector.oneOf("signal", signals)] != rule.name)
            selector.fail("a signal's rule has the name of the signal");
        return {rule};
    }
    std::vector<Rule> rules;
    const bool byKind = test == Rule::Test::Redundancy;
    for (const Yaml& name : entry.at(byKind ? "kind" : test == Rule::Test::Stale ? "stale" : "metric").items()) {
        if (const Yaml* mayLack = entry.find("if_bound"); mayLack && mayLack->flag() && !metrics.find(name.text()))
            continue;
        rule.metric =
            byKind ? healthOf(name.located([&] { return parseKind(name.text()); })) : readMetric(name, metrics);
        rule.kind = metrics[rule.metric].kind;
        readTest(rule, entry, selector, metrics);
        if (std::ranges::count(rules, rule.metric, &Rule::metric) == 0)
            rules.push_back(rule);
    }
    return rules;
}

} // namespace

double Limit::of(const EquipmentType& type) const
{
    return figure.empty() ? number : type.findNumber(figure).value_or(std::nan("")) + number;
}

std::vector<Rule> loadRules(const MetricRegistry& metrics, std::span<const std::filesystem::path> userFiles)
{
    std::vector<Rule> rules;
    Words names;
    const auto add = [&](const Yaml& file) {
        for (const Yaml& entry : file.entries()) {
            const bool isOff = entry.isScalar() && entry.text() == "off";
            if (isOff && std::ranges::count(names, entry.key()) == 0)
                entry.fail(unknownName("rule", entry.key(), names));
            names.push_back(entry.key());
            std::erase_if(rules, [&](const Rule& rule) { return rule.name == entry.key(); });
            if (!isOff)
                std::ranges::move(readRule(entry, metrics), std::back_inserter(rules));
        }
    };
    for (const BuiltinFile& file : builtinFilesIn("alarms"))
        add(Yaml::load(file));
    for (const std::filesystem::path& file : userFiles)
        add(Yaml::load(file));
    return rules;
}

bool isWebAddress(std::string_view text)
{
    return text.starts_with("https://") || text.starts_with("http://");
}

} // namespace rhodes
