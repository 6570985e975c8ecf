#include "app/workspace/counterpart.h"

#include "app/workspace/workspace.h"

namespace rhodes {

Counterpart::Counterpart(Workspace& leader) : m_leader(leader)
{
    connect(&leader, &Workspace::opened, this, &Counterpart::close);
    connect(&leader.clock(), &Clock::timeChanged, this, &Counterpart::follow);
    connect(&leader, &Workspace::selectionChanged, this, &Counterpart::follow);
    connect(&leader, &Workspace::overlayChanged, this, &Counterpart::follow);
}

Counterpart::~Counterpart()
{
    close();
}

void Counterpart::open(std::shared_ptr<FrameSource> source)
{
    close();
    m_follower = std::make_unique<Workspace>();
    connect(m_follower.get(), &Workspace::failed, &m_leader, &Workspace::failed);
    connect(m_follower.get(), &Workspace::opened, this, [this] {
        m_isOpen = true;
        follow();
        Q_EMIT changed();
    });
    connect(m_follower.get(), &Workspace::selectionChanged, this, [this] {
        const auto chosen = m_isOpen ? m_follower->selection() : std::nullopt;
        if (const auto same = chosen ? m_leader.site().find(m_follower->site().path(*chosen)) : std::nullopt)
            m_leader.select(same);
    });
    const std::string name = source->info().caption;
    m_follower->openWith(name, {}, [source = std::move(source)] { return source; });
}

void Counterpart::close()
{
    if (std::exchange(m_isOpen, false))
        Q_EMIT changed();
    m_follower.reset();
}

bool Counterpart::keepsUp() const
{
    const Time time = m_leader.clock().time();
    return m_isOpen && (m_follower->source().mode == SourceMode::Plan ||
                        (time >= m_follower->clock().extent().first && time <= m_follower->clock().extent().last));
}

void Counterpart::follow()
{
    if (!m_isOpen)
        return;
    m_follower->clock().seek(m_leader.clock().time());
    // By path, since another plan has keys of its own.
    const auto chosen = m_leader.selection();
    m_follower->select(chosen ? m_follower->site().find(m_leader.site().path(*chosen)) : std::nullopt);
    if (const auto same = m_follower->metrics().find(m_leader.metrics()[m_leader.overlay()].name))
        m_follower->setOverlay(*same);
}

} // namespace rhodes
