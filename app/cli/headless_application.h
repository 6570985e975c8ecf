#pragma once

#include <QGuiApplication>
#include <QLoggingCategory>

#include <array>
#include <optional>
#include <string>

namespace rhodes {

/// Text needs Qt's fonts, and models need the program's folder. Neither needs a display.
class HeadlessApplication {
public:
    HeadlessApplication()
    {
        // Qt would warn a server's user of the desktop folders that it lacks.
        QLoggingCategory::setFilterRules("default.warning=false");
        m_application.emplace(m_count, m_words.data());
    }

private:
    std::array<std::string, 3> m_texts{"rhodes", "-platform", "offscreen"};
    std::array<char*, 3> m_words{m_texts[0].data(), m_texts[1].data(), m_texts[2].data()};
    int m_count = int(m_words.size());
    std::optional<QGuiApplication> m_application;
};

} // namespace rhodes
