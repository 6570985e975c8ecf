#pragma once

#include <QPointer>
#include <QProcess>

namespace rhodes {

class Card;

/// Gives the cards of files their pictures, which `rhodes render` draws one at a time into a cache. A
/// process of its own keeps a huge or damaged file from weighing on the window.
class Portraits : public QObject {
public:
    Portraits();
    ~Portraits() override;

    void supply(Card* card, const QString& file);
    void stop();

private:
    struct Order {
        QPointer<Card> card;
        QString file;
        QString picture;
    };
    void drawNext();

    QList<Order> m_orders;
    QProcess m_renderer;
};

} // namespace rhodes
