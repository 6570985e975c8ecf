#pragma once

namespace rhodes::test {

/// Runs every registered class, or the one named by the first argument: PROGRAM [Class [function...]].
/// The application object must exist.
int runSuites();

} // namespace rhodes::test
