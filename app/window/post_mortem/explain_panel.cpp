#include "app/window/post_mortem/explain_panel.h"

#include "app/window/parts/object_rows.h"
#include "app/window/parts/wording.h"
#include "app/workspace/notebook.h"
#include "app/workspace/operations.h"
#include "twin/core/text.h"
#include "twin/recording/recorded_paths.h"

#include <QAction>

namespace rhodes {
namespace {

constexpr std::size_t mostListed = 12;

std::optional<Event> latestTrouble(const Recording& recording, const Frame& frame, ObjectId object)
{
    const std::vector<ToldEvent> chain = eventsOf(recording, frame.site(), object, frame.time()).causeChain;
    return chain.empty() ? std::nullopt : std::optional(chain.back().event);
}

} // namespace

ExplainPanel::ExplainPanel(Workspace& workspace)
    : ListPanel(workspace, tr("Explain")), m_inquiry(workspace.history()),
      m_explain(addButton(tr("Explain"), tr("Explain the selection's latest trouble"), [this] { explainSelection(); })),
      m_blame(addButton(tr("Blame the selection"), tr("Name the selection's latest trouble as the first cause"),
                        [this] { blameSelection(); })),
      m_withdraw(addButton(tr("Withdraw"), tr("Withdraw your choice of the first cause"), [this] { setVerdict({}); }))
{
    m_explain->setShortcut(Qt::Key_Y);
    connect(&workspace, &Workspace::opened, this, [this] {
        this->workspace().operations().cancel(m_measuring);
        m_finding.reset();
        m_hasAsked = false;
    });
}

void ExplainPanel::explainSelection()
{
    m_hasAsked = true;
    m_absence = tr("Looking…");
    m_inquiry.ask([this, frame = workspace().frame(), chosen = workspace().selection()](const Recording& recording,
                                                                                        const Progress& /*progress*/) {
        return [this, chosen,
                symptom = chosen ? latestTrouble(recording, *frame, *chosen) : mainSymptom(recording, allTime)] {
            m_finding.reset();
            m_absence = chosen ? tr("The selection has had no warning or failure up to this time. Move past one, or "
                                    "select something else.")
                               : tr("No warning or failure is on record.");
            if (symptom)
                investigate(*symptom);
            refreshNow();
        };
    });
}

void ExplainPanel::investigate(const Event& symptom)
{
    m_absence = tr("Looking…");
    m_inquiry.ask([this, symptom, notes = workspace().notebook().notes()](const Recording& recording,
                                                                          const Progress& /*progress*/) {
        Finding finding{explain(recording, symptom.id, verdictOn(recording, notes, symptom.id))};
        const RecordedPaths paths(recording);
        for (const CauseChain& chain : finding.explanation.chains)
            for (const auto* events : {&chain.events, &chain.alsoHit})
                for (const Event& event : *events)
                    finding.paths[event.id] = paths.path(event.object, event.time);
        const TimeRange range{finding.explanation.chains.front().events.front().time, recording.span().to};
        return [this, finding, range] {
            m_finding = finding;
            Operations& operations = workspace().operations();
            operations.cancel(m_measuring);
            m_measuring =
                operations.start(tr("Measuring the impact"),
                                 [this, range, past = workspace().history().recording()](const Progress& progress) {
                                     return [this, impact = measureIncident(*past, range, progress)] {
                                         if (m_finding)
                                             m_finding->impact = impact;
                                         refreshNow();
                                     };
                                 });
            refreshNow();
        };
    });
}

void ExplainPanel::blameSelection()
{
    m_inquiry.ask([this, frame = workspace().frame(), chosen = *workspace().selection()](const Recording& recording,
                                                                                         const Progress& /*progress*/) {
        return [this, cause = latestTrouble(recording, *frame, chosen)] {
            if (cause)
                setVerdict(cause);
            else
                Q_EMIT workspace().failed(tr("the selection has had no warning or failure up to this time"));
        };
    });
}

void ExplainPanel::setVerdict(const std::optional<Event>& cause)
{
    if (!m_finding)
        return;
    const Event symptom = m_finding->explanation.chains.front().events.back();
    Notebook& notebook = workspace().notebook();
    const auto earlier = std::ranges::find(notebook.notes(), symptom.time, &Note::explains);
    Note note{.id = earlier == notebook.notes().end() ? 0 : earlier->id};
    if (cause)
        note = {note.id,
                cause->time,
                cause->object,
                tr("Judged to be the first cause of: %1").arg(titleOf(symptom)).toStdString(),
                {},
                symptom.time};
    notebook.put(note);
    investigate(symptom);
}

Row ExplainPanel::rowOf(const Event& event) const
{
    return eventRow(workspace(), {event, m_finding->paths.at(event.id)});
}

void ExplainPanel::addCauses(std::vector<Row>& rows) const
{
    using enum Explanation::Grounds;
    const auto& [grounds, chains] = m_finding->explanation;
    rows.push_back(headingRow(tr("Causes"), std::array{tr("known"), tr("inferred"), tr("not known"),
                                                       tr("the author's verdict")}[std::size_t(grounds)]));
    if (grounds == Inferred)
        rows.push_back(noteRow(tr("Inferred from the three networks and the order of events. It can be wrong.")));
    if (grounds == Unknown)
        rows.push_back(noteRow(tr("No earlier event stands out, so Rhodes does not know the cause.")));
    const CauseChain& best = chains.front();
    for (const Event& event : std::span(best.events).last(grounds == Unknown ? 1 : best.events.size()))
        rows.push_back(rowOf(event));
    if (const auto suspect = best.silentSuspect ? workspace().site().find(*best.silentSuspect) : std::nullopt) {
        rows.push_back(
            noteRow(tr("Several like troubles began together. They all depend on this, which has no record:")));
        rows.push_back(objectRow(workspace(), *suspect));
    }
    const auto rivals = std::span(chains).subspan(grounds == Unknown ? 0 : 1);
    if (!rivals.empty() && chains.size() > 1)
        rows.push_back(headingRow(tr("Other candidates"), tr("weight")));
    for (const CauseChain& rival : chains.size() > 1 ? rivals : std::span<const CauseChain>()) {
        rows.push_back(rowOf(rival.events.front()));
        rows.back().value += QString(" · %1 %").arg(std::lround(100 * rival.confidence));
    }
}

void ExplainPanel::addImpact(std::vector<Row>& rows) const
{
    const auto addFact = [&](const std::string& name, const std::string& value) {
        rows.push_back({.form = Row::Form::Reading, .text = toQString(name), .value = toQString(value)});
    };
    rows.push_back(headingRow(tr("Impact"), tr("from the first cause on")));
    for (const auto& [title, value] : describe(*m_finding->impact))
        addFact(title, value);
    for (const auto& [title, losses] :
         {std::pair(tr("By tenant"), &m_finding->impact->tenants), {tr("By job"), &m_finding->impact->jobs}}) {
        if (!losses->empty())
            rows.push_back(headingRow(title, tr("GPU-hours lost")));
        for (const WorkLost& lost : std::span(*losses).first(std::min(losses->size(), mostListed)))
            addFact(lost.name, roundAmount(lost.gpuHours));
    }
}

void ExplainPanel::refresh()
{
    if (!m_hasAsked)
        explainSelection();
    const bool canJudge = m_finding && workspace().notebook().isWritable();
    m_blame->setEnabled(canJudge && workspace().selection());
    m_withdraw->setEnabled(canJudge && m_finding->explanation.grounds == Explanation::Grounds::Author);
    if (!m_finding)
        return setRows({noteRow(m_absence)});
    std::vector<Row> rows;
    addCauses(rows);
    if (m_finding->impact)
        addImpact(rows);
    const std::vector<Event>& others = m_finding->explanation.chains.front().alsoHit;
    if (!others.empty())
        rows.push_back(headingRow(tr("Also hit"), toQString(counted(std::ssize(others), "event", "events"))));
    std::map<std::pair<Kind, std::string>, std::pair<const Event*, int>> likes;
    for (const Event& event : others)
        ++likes.try_emplace({event.object.kind, event.type}, &event, 0).first->second.second;
    for (const auto& [likeness, group] : likes) {
        rows.push_back(rowOf(*group.first));
        rows.back().text += group.second > 1 ? toQString(" × " + withThousands(group.second)) : "";
    }
    setRows(std::move(rows));
}

} // namespace rhodes
