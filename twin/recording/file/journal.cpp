#include "twin/recording/file/journal.h"

#include "twin/recording/writing/sample_batcher.h"

#include <cstring>

namespace rhodes::storage {
namespace {

enum class JournalEntry : std::uint8_t { Metric, Samples, Heard, EventTime, Newcomer };
constexpr std::uint64_t mostSerials = std::numeric_limits<std::uint32_t>::max() - 2 * blockSize;

class JournalReader {
public:
    JournalReader(Store& store, SampleBatcher& batcher)
        : m_store(store), m_batcher(batcher), m_contents(store.contents())
    {
    }

    void readRow(std::string_view row)
    {
        m_reader = {row};
        m_metrics.clear();
        while (!m_reader.bytes.empty())
            readEntry(JournalEntry(m_reader.number(int(JournalEntry::Newcomer))));
    }

    void finish()
    {
        SitePtr grown = withNewcomers(m_contents.lastSite(), m_newcomers);
        m_store.changeContents([&](Contents& contents) { contents.revisions.rbegin()->second = std::move(grown); });
    }

private:
    void readEntry(JournalEntry entry)
    {
        switch (entry) {
        case JournalEntry::Metric: {
            const auto metric = m_contents.metrics->find(m_reader.section());
            require(metric.has_value());
            return m_metrics.push_back(*metric);
        }
        case JournalEntry::Samples:
            return readSamples();
        case JournalEntry::Heard: {
            const SourceId source = readSource();
            const TimeRange range{timeAfter({}), timeAfter({})};
            return m_store.changeContents([&](Contents& contents) { contents.addHeard(source, range); });
        }
        case JournalEntry::EventTime: {
            const Time time = timeAfter({});
            return m_store.changeContents([&](Contents& contents) { contents.widenSpan({time, time + tick}); });
        }
        case JournalEntry::Newcomer:
            return m_newcomers.push_back({{parseKind(m_reader.section()), std::uint32_t(m_reader.number(mostSerials))},
                                          std::string(m_reader.section()),
                                          std::uint32_t(m_reader.number(mostSerials))});
        }
    }

    SourceId readSource()
    {
        const std::uint64_t index = m_reader.number();
        require(index < m_contents.sources.size());
        return {std::uint32_t(index)};
    }

    Time timeAfter(Time previous)
    {
        const Time time = previous + Duration(m_reader.signedNumber(2 * longestDuration.count()));
        require(time == storable(time));
        return time;
    }

    void readSamples()
    {
        const SourceId source = readSource();
        m_samples.resize(m_reader.number(m_reader.bytes.size() / sizeof(double)));
        require(!m_samples.empty());
        std::int64_t serial = 0;
        Time time;
        for (KeyedSample& sample : m_samples) {
            const std::uint64_t number = m_reader.number(m_metrics.size());
            serial += m_reader.signedNumber(mostSerials);
            time = timeAfter(time);
            require(number > 0 && std::uint64_t(serial) <= mostSerials && m_reader.bytes.size() >= sizeof(double));
            sample = {.metric = m_metrics[number - 1], .object = {.serial = std::uint32_t(serial)}, .time = time};
            std::memcpy(&sample.value, m_reader.bytes.data(), sizeof(double));
            m_reader.bytes.remove_prefix(sizeof(double));
        }
        m_batcher.add(source, m_samples);
    }

    Store& m_store;
    SampleBatcher& m_batcher;
    Contents m_contents;
    ByteReader m_reader;
    std::vector<MetricId> m_metrics;
    std::vector<KeyedSample> m_samples;
    std::vector<Newcomer> m_newcomers;
};

} // namespace

void JournalRow::addSamples(SourceId source, std::span<const KeyedSample> samples, const MetricRegistry& metrics)
{
    m_numbers.resize(metrics.all().size());
    for (const KeyedSample& sample : samples) {
        if (m_numbers[sample.metric.index] != 0)
            continue;
        m_numbers[sample.metric.index] = ++m_lastNumber;
        m_writer.number(int(JournalEntry::Metric));
        m_writer.section(metrics[sample.metric].name);
    }
    m_writer.number(int(JournalEntry::Samples));
    m_writer.number(source.index);
    m_writer.number(samples.size());
    KeyedSample previous;
    for (const KeyedSample& sample : samples) {
        m_writer.number(m_numbers[sample.metric.index]);
        m_writer.signedNumber(std::int64_t(sample.object.serial) - previous.object.serial);
        m_writer.signedNumber((sample.time - previous.time).count());
        m_writer.bytes.append(reinterpret_cast<const char*>(&sample.value), sizeof(double));
        previous = sample;
    }
}

void JournalRow::addHeard(SourceId source, TimeRange range)
{
    m_writer.number(int(JournalEntry::Heard));
    m_writer.number(source.index);
    m_writer.signedNumber(range.from.time_since_epoch().count());
    m_writer.signedNumber(range.to.time_since_epoch().count());
}

void JournalRow::addEventTime(Time time)
{
    m_writer.number(int(JournalEntry::EventTime));
    m_writer.signedNumber(time.time_since_epoch().count());
}

void JournalRow::addNewcomer(const Newcomer& newcomer)
{
    m_writer.number(int(JournalEntry::Newcomer));
    m_writer.section(kindName(newcomer.key.kind));
    m_writer.number(newcomer.key.serial);
    m_writer.section(newcomer.host);
    m_writer.number(newcomer.gpu);
}

void JournalRow::clear()
{
    m_writer.bytes.clear();
    m_numbers.clear();
    m_lastNumber = 0;
}

void replayJournal(std::span<const std::string> rows, Store& store, SampleBatcher& batcher)
{
    if (rows.empty())
        return;
    store.blamingFile([&] {
        JournalReader reader(store, batcher);
        for (const std::string& row : rows)
            reader.readRow(row);
        reader.finish();
    });
}

} // namespace rhodes::storage
