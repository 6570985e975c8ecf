#include "tests/support/run_suites.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return rhodes::test::runSuites();
}
