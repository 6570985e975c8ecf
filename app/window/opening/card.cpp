#include "app/window/opening/card.h"

#include "app/window/parts/widgets.h"
#include "app/window/theme/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QTextLayout>

namespace rhodes {

Card::Card(const QString& title, const QString& description, QString icon)
    : m_description(description.simplified()), m_icon(std::move(icon))
{
    setText(title);
    setToolTip(plainTip(m_description));
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

void Card::setPicture(const QString& file)
{
    m_pictureFile = file;
    m_picture = {};
    update();
}

void Card::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRect frame(0, 0, width(), width() * 9 / 16);
    const QSize pixels = frame.size() * devicePixelRatio();
    if (m_picture.size() != pixels && m_picture.load(m_pictureFile)) {
        m_picture = m_picture.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        m_picture.setDevicePixelRatio(devicePixelRatio());
    }
    paintPlate(painter, rect(), underMouse() ? ink::control : ink::panel, Qt::NoPen, 8);
    QPainterPath outline;
    outline.addRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 7, 7);
    painter.setClipPath(outline);
    if (m_picture.isNull()) {
        painter.fillRect(frame, ink::control);
        paintIcon(painter, QRectF(frame.center() - QPoint(20, 20), QSizeF(40, 40)), m_icon, ink::missing);
    } else {
        painter.drawPixmap(0, 0, m_picture);
    }
    painter.setClipping(false);
    paintPlate(painter, rect(), Qt::transparent, QPen(underMouse() || hasFocus() ? ink::accent : ink::divider, 1), 8);

    const QRectF line(12, frame.bottom() + 10, width() - 24, 18);
    paintText(painter, line, text(), boldFont(13), ink::primary);
    QTextLayout wrapped(m_description, regularFont(11));
    wrapped.beginLayout();
    QTextLine first = wrapped.createLine();
    first.setLineWidth(line.width());
    const int split = first.textLength();
    wrapped.endLayout();
    paintText(painter, line.translated(0, 20), m_description.left(split).trimmed(), regularFont(11), ink::secondary);
    paintText(painter, line.translated(0, 35), m_description.mid(split), regularFont(11), ink::secondary);
}

void CardGrid::add(Card* card)
{
    card->setParent(this);
    card->show();
    m_cards << card;
    arrange();
}

void CardGrid::clear()
{
    for (Card* card : std::exchange(m_cards, {})) {
        card->hide();
        card->deleteLater();
    }
}

void CardGrid::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void CardGrid::arrange()
{
    constexpr int gap = 16;
    constexpr int leastWidth = 250;
    const int columns = std::max(1, (width() + gap) / (leastWidth + gap));
    const int cardWidth = (width() + gap) / columns - gap;
    const int cardHeight = Card::heightFor(cardWidth);
    for (int index = 0; index < m_cards.size(); ++index)
        m_cards[index]->setGeometry(index % columns * (cardWidth + gap), index / columns * (cardHeight + gap),
                                    cardWidth, cardHeight);
    setFixedHeight(int(m_cards.size() + columns - 1) / columns * (cardHeight + gap));
}

} // namespace rhodes
