#include "tests/support/run_suites.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    return rhodes::test::runSuites();
}
