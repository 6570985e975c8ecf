#include "tests/support/test_suite.h"

#include "tests/support/run_suites.h"
#include "twin/core/error.h"

#include <QCoreApplication>

#include <filesystem>
#include <map>

namespace rhodes::test {
namespace {

std::map<QString, std::unique_ptr<QObject> (*)()>& suites()
{
    static std::map<QString, std::unique_ptr<QObject> (*)()> registered;
    return registered;
}

} // namespace

bool registerSuite(const char* name, std::unique_ptr<QObject> (*create)()) noexcept
{
    return suites().emplace(name, create).second;
}

QString errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

std::string sharedData(std::string_view relativePath)
{
    const auto file = std::filesystem::path(RHODES_SOURCE_DIR) / "../shared/data" / relativePath;
    return std::filesystem::exists(file) ? std::filesystem::canonical(file).string() : std::string();
}

int runSuites()
{
    QStringList arguments = QCoreApplication::arguments();
    if (arguments.size() > 1 && !arguments[1].startsWith('-')) {
        const auto suite = suites().find(arguments.takeAt(1));
        if (suite == suites().end())
            qFatal("no such test class");
        return QTest::qExec(suite->second().get(), arguments);
    }
    int failures = 0;
    for (const auto& [name, create] : suites())
        failures += QTest::qExec(create().get(), arguments);
    return failures == 0 ? 0 : 1;
}

} // namespace rhodes::test
