#pragma once

#include "tests/support/program.h"
#include "tests/support/test_suite.h"
#include "twin/recording/recording_writer.h"

namespace rhodes::test {

using namespace std::chrono_literals;

inline constexpr Time noon = std::chrono::sys_days(std::chrono::March / 1 / 2024) + 12h;

/// A provisional site of the hosts node-1, node-2 and so on, with eight GPUs each.
SitePtr siteOfHosts(int count);
MetricId gpuPower();
KeyedSample powerSample(std::uint32_t gpu, Time time, double watts);

/// GPU n draws `step` + n % 7 W at each second from noon.
FramePtr rampFrame(const SitePtr& site, int step);

/// The stored values of gpu.power, in order.
std::vector<double> listedPower(const Recording& recording, TimeRange range = allTime);
Sample powerAt(const Recording& recording, std::uint32_t gpu, Time time);

/// A scratch folder for the recording r.rhodes.
class Recorded : public Scratch {
public:
    std::filesystem::path file(const QString& name = "r.rhodes") const { return path(name).toStdString(); }
    RecordingWriter create(const SitePtr& site) const;
    RecordingPtr open(const QString& name = "r.rhodes") const { return Recording::open(file(name)); }
    QByteArray bytes(const QString& name = "r.rhodes") const { return Scratch::bytes(name); }
};

} // namespace rhodes::test
