#include "app/window/opening/portraits.h"

#include "app/window/opening/card.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

namespace rhodes {

Portraits::Portraits()
{
    connect(&m_renderer, &QProcess::finished, this, [this] {
        if (m_orders.isEmpty())
            return;
        if (const Order done = m_orders.takeFirst(); done.card)
            done.card->setPicture(done.picture);
        drawNext();
    });
}

Portraits::~Portraits()
{
    stop();
}

void Portraits::supply(Card* card, const QString& file)
{
    const QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/rhodes/pictures");
    cache.mkpath(".");
    const QString picture =
        cache.filePath(QCryptographicHash::hash(file.toUtf8(), QCryptographicHash::Sha1).toHex() + ".png");
    if (QFileInfo::exists(picture) && QFileInfo(picture).lastModified() >= QFileInfo(file).lastModified()) {
        card->setPicture(picture);
        return;
    }
    m_orders.append({card, file, picture});
    if (m_orders.size() == 1)
        drawNext();
}

void Portraits::drawNext()
{
    if (m_orders.isEmpty())
        return;
    const Order& order = m_orders.first();
    m_renderer.start(QCoreApplication::applicationDirPath() + "/rhodes",
                     {"render", order.file, "--bare", "--size", "640x360", "--force", "-o", order.picture});
}

void Portraits::stop()
{
    m_orders.clear();
    m_renderer.kill();
    m_renderer.waitForFinished();
}

} // namespace rhodes
