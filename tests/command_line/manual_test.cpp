#include "tests/support/program.h"
#include "tests/support/test_suite.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace rhodes::test {

class ManualTest : public QObject {
    Q_OBJECT

    const QDir m_docs{RHODES_SOURCE_DIR "/docs"};

    QStringList matchesIn(const QString& page, const QString& pattern) const
    {
        QFile file(m_docs.filePath(page));
        file.open(QFile::ReadOnly);
        QStringList found;
        for (const auto& match :
             QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(QString(file.readAll())))
            found << match.captured(1);
        return found;
    }

private Q_SLOTS:
    void everyLinkLeadsToAFile()
    {
        for (const QString& page : m_docs.entryList({"*.md"}) + QStringList{"../README.md"})
            for (const QString& link : matchesIn(page, "\\]\\((?!http)([^)#]+)"))
                QVERIFY2(QFileInfo(m_docs.filePath(page)).dir().exists(link), qPrintable(page + ": " + link));
    }

    /// The references' commands need the reader's own servers and files, so they cannot be run.
    void everyOptionShownExists()
    {
        const Scratch scratch;
        for (const QString& page : m_docs.entryList({"*.md"}))
            for (const QString& command : matchesIn(page, "^rhodes ([a-z]+ .*--.*)$")) {
                const QString help = scratch.run({command.section(' ', 0, 0), "--help"}).out;
                for (const auto& option : QRegularExpression(" (--[a-z-]+)").globalMatch(command))
                    QVERIFY2(help.contains(QRegularExpression(option.captured(1) + "(?![a-z-])")),
                             qPrintable(page + ": " + command + ": " + option.captured(1)));
            }
    }

    void theGuidesCommandsRun_data()
    {
        QTest::addColumn<QString>("page");
        for (const char* page : {"new-site.md", "planning.md", "post-mortems.md", "view.md"})
            QTest::newRow(page) << page;
    }

    void theGuidesCommandsRun()
    {
        QFETCH(QString, page);
        const Scratch scratch;
        // A file's name in place of a command would open the window.
        const QStringList commands = matchesIn(page, "^rhodes ([a-z]+ .*)$");
        QVERIFY(!commands.isEmpty());
        for (const QString& command : commands) {
            const Outcome outcome = scratch.run(QProcess::splitCommand(command));
            QVERIFY2(outcome.exitCode == 0, qPrintable(command + ": " + outcome.err));
        }
    }
};

RHODES_TEST(ManualTest)

} // namespace rhodes::test

#include "manual_test.moc"
