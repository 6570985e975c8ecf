#pragma once

#include <QApplication>

#include <functional>

namespace rhodes {

/// The QApplication of a command that shows a window, with the theme applied.
class Application {
public:
    /// Qt cannot return from finding no display, so this then prints why and exits with status 2.
    /// `checkInput` runs first, and an Error from it is printed instead.
    explicit Application(const std::function<void()>& checkInput);

private:
    int m_argumentCount = 1;
    std::string m_name = "rhodes";
    std::array<char*, 2> m_arguments{m_name.data(), nullptr};
    std::unique_ptr<QApplication> m_application;
};

} // namespace rhodes
