#pragma once

#include <QObject>
#include <QTest>

#include <functional>
#include <memory>
#include <string>

namespace rhodes::test {

/// Adds a Qt Test class to its folder's one test program. Use it through RHODES_TEST.
bool registerSuite(const char* name, std::unique_ptr<QObject> (*create)()) noexcept;

/// The message of the Error that `action` throws; empty where it throws none.
QString errorOf(const std::function<void()>& action);

/// A file of the public data set that lives beside the checkout; empty where it is absent.
std::string sharedData(std::string_view relativePath);

} // namespace rhodes::test

#define RHODES_TEST(Suite) \
    const bool registered##Suite = \
        rhodes::test::registerSuite(#Suite, []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); });

#define SKIP_WITHOUT(path) \
    if ((path).empty()) \
    QSKIP("the public data set is not in ../shared/data")

#define COMPARE_NEAR(actual, expected, tolerance) \
    do { \
        const auto nearActual = double(actual); \
        const auto nearExpected = double(expected); \
        QVERIFY2( \
            std::abs(nearActual - nearExpected) <= double(tolerance), \
            qPrintable(QString(#actual " is %1, not %2").arg(nearActual, 0, 'g', 12).arg(nearExpected, 0, 'g', 12))); \
    } while (false)

#define VERIFY_CONTAINS(text, part) \
    do { \
        const QString wholeText = (text); /* NOLINT(performance-*): it may be part of a temporary */ \
        QVERIFY2(wholeText.contains(part), qPrintable("got: " + wholeText)); \
    } while (false)
