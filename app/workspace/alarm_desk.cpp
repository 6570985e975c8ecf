#include "app/workspace/alarm_desk.h"

#include "app/workspace/live_source.h"
#include "app/workspace/workspace.h"

#include <QSettings>

namespace rhodes {

/// The engine of a simulation or a replay, which lives on the history's thread.
struct AlarmDesk::Evaluation {
    std::vector<std::filesystem::path> ruleFiles;
    std::optional<AlarmEngine> engine;
    std::mutex mutex;
    std::vector<std::function<void(AlarmEngine&)>> actions;

    /// `whole` is the frame at that time with every metric, where there is one.
    AlarmListPtr at(const Recording& recording, Time time, const FramePtr& whole)
    {
        if (!engine || time < engine->time()) {
            AlarmList earlier;
            if (engine && engine->time())
                earlier.decisions = engine->list()->decisions;
            std::erase_if(earlier.decisions, [&](const Decision& decision) { return decision.at > time; });
            engine.emplace(loadRules(*recording.metrics(), ruleFiles), earlier);
        }
        if (time != engine->time()) {
            engine->approach(recording, time);
            engine->update(whole ? whole : recording.frameAt(time, engine->metrics()));
        }
        std::unique_lock lock(mutex);
        const auto due = std::exchange(actions, {});
        lock.unlock();
        for (const auto& action : due)
            action(*engine);
        AlarmListPtr list = engine->list();
        engine->takeChanges(); // Nothing records these.
        return list;
    }
};

AlarmDesk::AlarmDesk(Workspace& workspace) : m_workspace(workspace), m_inquiry(workspace.history())
{
    connect(&workspace, &Workspace::opened, this, [this] {
        m_evaluation = std::make_shared<Evaluation>();
        m_evaluation->ruleFiles = m_ruleFiles;
        m_askedFor.reset();
        m_list.reset();
        Q_EMIT changed();
    });
    connect(&workspace, &Workspace::liveNewsArrived, this, [this] { show(m_workspace.liveNews()->alarms); });
}

void AlarmDesk::catchUp()
{
    if (!m_workspace.live() && m_askedFor != m_workspace.frame()->time())
        ask();
}

void AlarmDesk::decide(Decision::Action action, const AlarmKey& key, Duration lasts, const QString& comment)
{
    act([=, by = operatorName().toStdString()](AlarmEngine& engine) {
        engine.decide({action, key, *engine.time(), *engine.time() + lasts, by, comment.toStdString()});
    });
}

void AlarmDesk::end(Decision::Action action, const AlarmKey& key)
{
    act([=, by = operatorName().toStdString()](AlarmEngine& engine) { engine.end(action, key, by); });
}

QString AlarmDesk::operatorName()
{
    return QSettings()
        .value("operator", qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME", "operator")))
        .toString();
}

void AlarmDesk::setOperatorName(const QString& name)
{
    QSettings().setValue("operator", name);
}

void AlarmDesk::act(std::function<void(AlarmEngine&)> action)
{
    if (m_workspace.live()) {
        m_workspace.live()->alarms().act(std::move(action));
        return;
    }
    {
        const std::scoped_lock lock(m_evaluation->mutex);
        m_evaluation->actions.push_back(std::move(action));
    }
    ask();
}

void AlarmDesk::ask()
{
    const FramePtr& frame = m_workspace.frame();
    m_askedFor = frame->time();
    const bool isWhole = m_workspace.isSimulation() && frame->time() >= m_workspace.clock().extent().last;
    m_inquiry.ask([this, evaluation = m_evaluation, time = frame->time(),
                   whole = isWhole ? frame : nullptr](const Recording& recording, const Progress& /*progress*/) {
        return [this, list = evaluation->at(recording, time, whole)] { show(list); };
    });
}

void AlarmDesk::show(AlarmListPtr list)
{
    if (!list || list == m_list)
        return;
    const AlarmListPtr before = std::exchange(m_list, std::move(list));
    Q_EMIT changed();
    if (!m_workspace.live() && !m_workspace.clock().isPlaying())
        return;
    for (const Alarm& alarm : m_list->open()) {
        const bool isKnown = before && std::ranges::any_of(before->open(), [&](const Alarm& old) {
                                 return old.announced == alarm.announced && old.key == alarm.key;
                             });
        if (alarm.state == AlarmState::Unacknowledged && !isKnown) {
            Q_EMIT announced(alarm);
            return;
        }
    }
}

} // namespace rhodes
