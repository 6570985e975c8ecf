#pragma once

class QWidget;

namespace rhodes {

class Workspace;

// Each writes a site file, and opens it in the planner.
void askForNewSite(Workspace& workspace, QWidget* window);
/// First asks for the files, and then shows what they would give.
void askForImport(Workspace& workspace, QWidget* window);
void askForNetBox(Workspace& workspace, QWidget* window);

} // namespace rhodes
