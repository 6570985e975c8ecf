#include "app/window/opening/opener.h"

#include "app/drawing/report/post_mortem.h"
#include "app/window/opening/question_dialog.h"
#include "app/window/parts/wording.h"
#include "app/workspace/history.h"
#include "app/workspace/notebook.h"
#include "app/workspace/open_site.h"
#include "app/workspace/operations.h"
#include "twin/core/files.h"
#include "twin/recording/recording.h"

#include <QFileDialog>
#include <QSettings>
#include <QStandardPaths>

namespace rhodes {

namespace {

/// A name that no file has yet, in the user's data folder. Importing never writes beside the tables,
/// and never into an earlier import.
std::filesystem::path newRecordingFor(const std::filesystem::path& table)
{
    const std::filesystem::path folder =
        std::filesystem::path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) /
        "rhodes/imports";
    std::filesystem::create_directories(folder);
    std::filesystem::path file = folder / (table.stem().string() + ".rhodes");
    for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(file)); ++copy)
        file = folder / fmt::format("{}-{}.rhodes", table.stem().string(), copy);
    return file;
}

} // namespace

Opener::Opener(Workspace& workspace, QWidget* window) : QObject(window), m_workspace(workspace), m_window(window)
{
    connect(&workspace, &Workspace::opened, this, [this] { remember(toQString(m_workspace.source().nameOrFile)); });
    connect(&workspace, &Workspace::saved, this, &Opener::remember);
}

void Opener::open(const std::string& nameOrFile, const std::string& scenario)
{
    Q_EMIT started();
    m_workspace.open(nameOrFile, scenario);
}

void Opener::simulate(const std::string& scenario)
{
    Q_EMIT started();
    m_workspace.simulate(scenario);
}

void Opener::openFiles(const QStringList& files)
{
    IngestOptions options;
    std::vector<std::string> others;
    for (const QString& file : files) {
        if (isIngestible(file.toStdString()) || (files.size() > 1 && isRecording(file.toStdString())))
            options.files.emplace_back(file.toStdString());
        else
            others.push_back(file.toStdString());
    }
    if (others.size() > 1)
        Q_EMIT m_workspace.failed(tr("only one site or scenario can be open, and %1 were given").arg(others.size()));
    else if (!options.files.empty())
        importTables(std::move(options), others.empty() ? std::string() : others.front());
    else if (!others.empty())
        openSiteOrScenario(others.front());
}

void Opener::openSiteOrScenario(const std::string& file)
{
    m_workspace.operations().start(tr("Reading %1").arg(toQString(file)), [this, file](const Progress& /*progress*/) {
        return [this, file, isScenario = isScenarioFile(file)] { isScenario ? simulate(file) : open(file); };
    });
}

void Opener::importTables(IngestOptions options, const std::string& siteFile)
{
    Q_EMIT started();
    const QString title = tr("Importing %1").arg(toQString(options.files.front().filename().string()));
    m_workspace.operations().start(
        title, [this, options = std::move(options), siteFile](const Progress& progress) mutable -> Operations::Finish {
            if (!siteFile.empty())
                options.site = openSite(siteFile);
            options.recording = newRecordingFor(options.files.front());
            try {
                return [this, summary = ingest(options, progress), file = options.recording.string()] {
                    open(file);
                    QStringList lines;
                    for (const std::string& line : summary.lines)
                        lines << toQString(line);
                    Q_EMIT imported(lines.join('\n'));
                };
            } catch (const IngestQuestion& question) {
                return [this, options, question, preview = previewTable(options.files.front(), 3)] {
                    auto* dialog = new QuestionDialog(question, preview, options, m_window);
                    connect(dialog, &QDialog::accepted, this, [this, dialog] { importTables(dialog->answered(), {}); });
                    dialog->open();
                };
            }
        });
}

QFileDialog* Opener::fileDialog(const QString& title, const QStringList& filters)
{
    auto* dialog = new QFileDialog(m_window, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters + QStringList(tr("All files (*)")));
    return dialog;
}

void Opener::chooseFiles()
{
    QFileDialog* dialog = fileDialog(tr("Open"), {tr("Sites, recordings, tables and logs (*.yaml *.yml *.rhodes *.csv "
                                                     "*.tsv *.txt *.json *.jsonl *.ndjson *.xlsx *.log *.prom)")});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, &Opener::openFiles);
    dialog->open();
}

void Opener::chooseScenario()
{
    QFileDialog* dialog = fileDialog(tr("Run a scenario"), {tr("Scenarios (*.yaml *.yml)")});
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) { simulate(file.toStdString()); });
    dialog->open();
}

void Opener::chooseWhereToSave()
{
    QFileDialog* dialog = fileDialog(tr("Save as a recording"), {tr("Recordings (*.rhodes)")});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("rhodes");
    dialog->selectFile(QFileInfo(toQString(m_workspace.source().nameOrFile)).completeBaseName() + "-run.rhodes");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
        // The dialog has asked about replacing. Even so, only a recording is ever replaced, never a site file.
        if (QFileInfo::exists(file) && !file.endsWith(".rhodes"))
            Q_EMIT m_workspace.failed(tr("%1 exists and is not a recording; choose another name").arg(file));
        else if (m_workspace.isSimulation())
            m_workspace.saveRecording(file.toStdString(), Replace::Yes);
    });
    dialog->open();
}

void Opener::chooseWhereToReport()
{
    QFileDialog* dialog =
        fileDialog(tr("Write a report"), {tr("Web page (*.html)"), tr("PDF (*.pdf)"), tr("Markdown (*.md)")});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("html");
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [dialog](const QString& filter) { dialog->setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    dialog->selectFile(QFileInfo(toQString(m_workspace.source().nameOrFile)).completeBaseName() + "-report");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& name) {
        const Clock& clock = m_workspace.clock();
        const PostMortemRequest request{
            .source = m_workspace.source(),
            .range = clock.loop().value_or(TimeRange{clock.extent().first, clock.extent().last + Duration(1)}),
            .notes = m_workspace.notebook().notes()};
        m_workspace.operations().start(
            tr("Writing %1").arg(name),
            [this, name, request, recording = m_workspace.history().recording()](const Progress& progress) {
                DocumentFile file(name.toStdString(), Replace::Yes, request.source.nameOrFile);
                file.write(composePostMortem(*recording, request, progress));
                return [this, name] { Q_EMIT m_workspace.saved(name); };
            });
    });
    dialog->open();
}

QStringList Opener::recentFiles()
{
    QStringList files = QSettings().value("recentFiles").toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void Opener::remember(const QString& file)
{
    constexpr int mostFiles = 8;
    if (!QDir::isAbsolutePath(file))
        return;
    QStringList files = QSettings().value("recentFiles").toStringList();
    files.removeAll(file);
    files.prepend(file);
    QSettings().setValue("recentFiles", files.mid(0, mostFiles));
    Q_EMIT recentFilesChanged();
}

void Opener::forgetRecentFiles()
{
    QSettings().remove("recentFiles");
    Q_EMIT recentFilesChanged();
}

} // namespace rhodes
