#pragma once

#include <QAbstractButton>

namespace rhodes {

/// A button of the start screen: a picture over a title and two lines of description.
class Card : public QAbstractButton {
    Q_OBJECT
public:
    /// The icon stands in until there is a picture.
    Card(const QString& title, const QString& description, QString icon);

    void setPicture(const QString& file);
    static int heightFor(int width) { return width * 9 / 16 + 72; }

private:
    void paintEvent(QPaintEvent* event) override;

    QString m_description;
    QString m_icon;
    QString m_pictureFile;
    QPixmap m_picture; ///< At the size that it is drawn, and loaded only once it is.
};

/// Cards in as many columns as fit.
class CardGrid : public QWidget {
public:
    void add(Card* card);
    void clear();

private:
    void resizeEvent(QResizeEvent* event) override;
    void arrange();

    QList<Card*> m_cards;
};

} // namespace rhodes
