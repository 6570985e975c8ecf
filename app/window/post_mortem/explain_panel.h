#pragma once

#include "app/window/parts/list_panel.h"
#include "app/workspace/history.h"
#include "twin/causes/explanation.h"
#include "twin/causes/impact.h"

namespace rhodes {

/// A symptom's chain of causes, what else they hit, and what it all cost. The author can overrule it.
class ExplainPanel : public ListPanel {
    Q_OBJECT
public:
    explicit ExplainPanel(Workspace& workspace);

private:
    struct Finding {
        Explanation explanation;
        std::map<EventId, std::string> paths;
        std::optional<Impact> impact;
    };

    void refresh() override;
    /// Takes the selection's latest trouble as the symptom, or without a selection the source's main one.
    void explainSelection();
    void investigate(const Event& symptom);
    void blameSelection();
    /// Empty withdraws the author's verdict.
    void setVerdict(const std::optional<Event>& cause);
    Row rowOf(const Event& event) const;
    void addCauses(std::vector<Row>& rows) const;
    void addImpact(std::vector<Row>& rows) const;

    Inquiry m_inquiry;
    QAction* m_explain;
    QAction* m_blame;
    QAction* m_withdraw;
    bool m_hasAsked = false;
    int m_measuring = 0;
    QString m_absence;
    std::optional<Finding> m_finding;
};

} // namespace rhodes
