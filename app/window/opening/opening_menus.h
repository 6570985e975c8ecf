#pragma once

class QMenu;

namespace rhodes {

class Opener;
class Workspace;

/// Each keeps its menu up to date from then on.
void fillSiteMenu(QMenu& menu, Opener& opener);
void fillRecentMenu(QMenu& menu, Opener& opener);
/// A scenario that cannot run on the open site is disabled, and its tool tip says why.
void fillScenarioMenu(QMenu& menu, Workspace& workspace, Opener& opener);

} // namespace rhodes
