#pragma once

#include <QWidget>

#include <functional>
#include <map>

namespace rhodes {

/// Keeps a full-screen widget on each chosen monitor as monitors come and go. While none of the
/// chosen is there, it uses the primary one.
class ScreenFiller : public QObject {
public:
    using Make = std::function<std::unique_ptr<QWidget>(int number)>;
    /// A choice is a monitor's name, its number from 1, or "all".
    ScreenFiller(std::vector<std::string> choices, Make make);

    std::vector<QWidget*> widgets() const;

private:
    void fill();

    std::vector<std::string> m_choices;
    Make m_make;
    std::map<QScreen*, std::unique_ptr<QWidget>> m_widgets;
};

/// The choices that no monitor answers to now, as one sentence; empty where there is none.
std::string missingScreens(const std::vector<std::string>& choices);

} // namespace rhodes
