#pragma once

#include <QStringList>
#include <QTemporaryDir>

#include <functional>

namespace rhodes::test {

struct Outcome {
    int exitCode = -1; ///< -1 after a crash or a time-out.
    QString out;
    QString err;

    QStringList lines() const { return out.split('\n', Qt::SkipEmptyParts); }
};

/// A scratch folder, in which the real program can be run.
class Scratch {
public:
    QString path(const QString& name) const { return m_folder.filePath(name); }
    /// Gives the file's path.
    QString write(const QString& name, const QByteArray& bytes) const;
    QStringList files() const;
    QByteArray bytes(const QString& name) const;
    /// Runs `rhodes` without a display. `prepare` runs in its process, before it.
    Outcome run(const QStringList& arguments, const std::function<void()>& prepare = {}) const;

private:
    QTemporaryDir m_folder;
};

/// Where the built program is.
QString programPath();

} // namespace rhodes::test
