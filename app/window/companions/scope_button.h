#pragma once

#include "app/workspace/workspace.h"

#include <QPushButton>

namespace rhodes {

/// Narrows a list to what was selected when it was pressed, so that clicking in the list keeps the list.
class ScopeButton : public QPushButton {
public:
    explicit ScopeButton(Workspace& workspace);

    ObjectId scope() const;

private:
    void refresh();

    Workspace& m_workspace;
    ObjectKey m_scope;
};

} // namespace rhodes
