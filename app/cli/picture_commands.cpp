#include "app/cli/commands.h"
#include "app/cli/headless_application.h"
#include "app/cli/terminal.h"
#include "app/drawing/hud/hud.h"
#include "app/workspace/open_site.h"
#include "app/workspace/replay.h"
#include "importers/models/load_models.h"
#include "render/overlay.h"
#include "render/picking.h"
#include "render/renderer.h"
#include "render/viewpoints.h"
#include "twin/core/text.h"
#include "twin/simulator/excess_temperature.h"
#include "twin/simulator/simulator.h"

#include <QBuffer>
#include <QImage>
#include <fmt/format.h>

#include <numbers>
#include <numeric>

namespace rhodes {
namespace {

/// The position of a word among those that an option takes.
std::size_t choiceAmong(std::string_view word, std::string_view what, const std::vector<std::string>& words)
{
    const auto found = std::ranges::find(words, lowered(word));
    if (found == words.end())
        throw Error(unknownName(what, word, words));
    return std::size_t(found - words.begin());
}

glm::ivec2 pictureSize(const Arguments& arguments)
{
    constexpr double mostPixels = 8192;
    const std::string text = lowered(arguments.find("--size").value_or("1920x1080"));
    const auto sides = split(text, 'x');
    const auto side = [&](std::size_t index) {
        const double pixels = sides.size() == 2 ? parseNumber(sides[index]).value_or(0) : 0;
        if (pixels < 16 || pixels > mostPixels || pixels != std::floor(pixels))
            throw Error(fmt::format(R"(--size takes a width and a height from 16 to {}, such as 1920x1080, not "{}")",
                                    mostPixels, text));
        return int(pixels);
    };
    return {side(0), side(1)};
}

/// A view of a simulation or a recording, as the options ask for it, and what draws it.
class Studio {
public:
    Studio(const Arguments& arguments, const std::string& usualQuality) : m_hasLabels(!arguments.has("--bare"))
    {
        view.size = pictureSize(arguments);
        view.pixelRatio = std::max(1.0F, float(std::min(view.size.x / 960, view.size.y / 540)) / 2);
        view.finish = render::Finish(
            choiceAmong(arguments.find("--quality").value_or(usualQuality), "quality", {"fast", "full"}));
        open(arguments);
        view.scene = std::make_shared<render::Scene>(view.frame->sitePtr(), loadModels(view.frame->site()));
        aim(arguments);
        chooseLayers(arguments);
        m_request.trace = TraceMode(
            choiceAmong(arguments.find("--trace").value_or("none"), "trace", {"none", "power", "coolant", "network"}));
    }

    /// Moves on by one step of the simulation, or one second of the recording.
    void takeNextFrame()
    {
        if (m_simulator) {
            m_simulator->step();
            view.frame = m_simulator->frame(m_metrics);
        } else {
            view.frame = m_replay->frameAt(view.frame->time() + std::chrono::seconds(1), m_metrics);
        }
    }

    void addLabels()
    {
        if (!m_hasLabels)
            return;
        m_request.troubles = std::make_shared<Troubles>(*view.frame);
        m_hud.decorate(view, m_request);
    }

    void draw()
    {
        addLabels();
        renderer.draw(view, target);
    }

    void save(OutputFile& file) const
    {
        QByteArray bytes;
        QBuffer buffer(&bytes);
        constexpr int quickCompression = 80;
        toQImage(target.read()).save(&buffer, "PNG", quickCompression);
        file.write({bytes.data(), std::size_t(bytes.size())});
        file.commit();
    }

    HeadlessApplication application;
    render::Device device;
    render::Renderer renderer{device};
    render::OffscreenTarget target{device};
    render::View view;

private:
    void open(const Arguments& arguments)
    {
        const std::string& name = arguments.text("SITE");
        const auto chooseOverlay = [&](const MetricRegistry& metrics, MetricId usual) {
            view.overlay =
                arguments.has("--overlay") ? render::resolveOverlay(metrics, arguments.text("--overlay")) : usual;
            m_metrics = render::metricsToDraw(view.overlay);
        };
        SourceInfo source;
        if (isRecording(name)) {
            if (arguments.has("--fail"))
                throw Error("--fail needs a site to simulate: a recording shows only what happened");
            const RecordingPtr recording = Recording::open(name);
            chooseOverlay(*recording->metrics(), firstOverlay(*recording->metrics(), recording->recordedMetrics()));
            m_replay.emplace(name);
            source = m_replay->info();
            const Time time = arguments.has("--at") ? parseTimeOrOffset(arguments.text("--at"), recording->start())
                                                    : recording->span().to - Duration(1);
            view.frame = withExcessTemperature(std::bind_front(&Replay::frameAt, &*m_replay), time, m_metrics);
        } else {
            chooseOverlay(*MetricRegistry::builtin(), builtinMetric("gpu.temperature"));
            simulate(openSite(name), arguments);
            source.caption = view.frame->site().title();
        }
        source.noteCaveatsOf(view.frame->site());
        m_request.badge = source.badge();
        m_request.caption = fmt::format("{} · {}", source.caption, formatTime(view.frame->time()));
        for (const std::string& caveat : source.caveats())
            m_request.caption += " · " + caveat;
    }

    void simulate(const SitePtr& site, const Arguments& arguments)
    {
        Simulator& simulator = m_simulator.emplace(site);
        for (const std::string& path : arguments.all("--fail"))
            simulator.intervene({.object = site->resolve(path)});
        const Time time = parseTimeOrOffset(arguments.find("--at").value_or("+1s"), simulator.start());
        if (time < simulator.start() || time > simulator.start() + std::chrono::days(1))
            throw Error(fmt::format("--at must lie within a day after {}, such as +10m; for a later time, draw a "
                                    "recording made by `rhodes simulate`",
                                    formatTime(simulator.start())));
        while (simulator.now() < time)
            simulator.step(time);
        view.frame = simulator.frame(m_metrics);
    }

    void aim(const Arguments& arguments)
    {
        const render::Scene& scene = *view.scene;
        const auto mode = render::CameraMode(
            choiceAmong(arguments.find("--camera").value_or("orbit"), "camera", {"orbit", "walk", "plan"}));
        const auto object = [&](const char* option) {
            return arguments.has(option) ? std::optional(scene.site().resolve(arguments.text(option))) : std::nullopt;
        };
        view.isolated = object("--isolate");
        view.selected = arguments.has("--select") ? object("--select") : object("--focus");
        if (arguments.has("--trace") && !view.selected)
            throw Error("--trace needs an object to follow: add --select PATH or --focus PATH");
        view.camera = render::homeView(scene, view.size);
        view.camera.yaw += float(arguments.integer("--turn", -360, 360).value_or(0)) * std::numbers::pi_v<float> / 180;
        if (mode == render::CameraMode::Plan)
            view.camera = view.camera.withMode(mode);
        const ObjectId focus = object("--focus").value_or(view.isolated.value_or(rootObject));
        if (focus != rootObject || mode == render::CameraMode::Plan)
            view.camera = render::focusOn(scene, focus, view.camera, view.size);
        if (mode == render::CameraMode::Walk)
            view.camera = render::walkerAt(scene, view.camera);
        if (arguments.has("--bare"))
            view.selected.reset();
    }

    void chooseLayers(const Arguments& arguments)
    {
        render::Layers& layers = view.layers;
        layers.roofs = arguments.has("--roofs");
        const std::array switches{&layers.it, &layers.power, &layers.coolant, &layers.network};
        for (const std::string& layer : arguments.all("--hide"))
            *switches[choiceAmong(layer, "layer", {"it", "power", "coolant", "network"})] = false;
    }

    std::optional<Simulator> m_simulator;
    std::optional<Replay> m_replay;
    std::vector<MetricId> m_metrics;

    bool m_hasLabels;
    Hud m_hud;
    HudRequest m_request;
};

OutputFile outputOfType(const Arguments& arguments, std::string_view extension)
{
    const std::filesystem::path name = arguments.text("--output");
    if (lowered(name.extension().string()) != extension)
        throw Error(fmt::format("cannot write {}: its name must end in {}", name.string(), extension));
    return {name, arguments.replace(), std::array<std::filesystem::path, 1>{arguments.text("SITE")}};
}

ExitCode renderPicture(const Arguments& arguments)
{
    OutputFile file = outputOfType(arguments, ".png");
    Studio studio(arguments, "full");
    studio.draw();
    studio.save(file);
    return ExitCode::Success;
}

double millisecondsOf(const auto& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// What else a user waits for: a pick, a new overlay, and the full picture once the camera rests.
void timeResponses(Studio& studio, QJsonObject& result)
{
    render::View& view = studio.view;
    double slowestPick = 0;
    for (int spot = 1; spot < 10; ++spot)
        slowestPick = std::max(slowestPick, millisecondsOf([&] { render::pick(view, view.size * spot / 10); }));
    result["pick_ms"] = slowestPick;

    view.finish = render::Finish::Fast;
    studio.draw();
    const MetricId overlay = std::exchange(view.overlay, healthOf(Kind::Gpu));
    result["overlay_change_ms"] = millisecondsOf([&] { studio.draw(); });
    view.overlay = overlay;
    view.finish = render::Finish::Full;
    studio.draw();

    view.camera.orbit({1, 0}, view.size);
    double total = 0;
    double longest = 0;
    for (bool isFinished = false; !isFinished;) {
        const double slice = millisecondsOf([&] { isFinished = studio.renderer.advance(view, studio.target); });
        total += slice;
        longest = std::max(longest, slice);
    }
    result["rest_to_full_ms"] = total;
    result["longest_slice_ms"] = longest;
}

ExitCode timeOrbit(const Arguments& arguments)
{
    const auto frames = std::size_t(arguments.integer("--frames", 1, 100'000).value_or(60));
    std::optional<Studio> studio;
    const double firstPicture = millisecondsOf([&] { studio.emplace(arguments, "fast").draw(); });
    const std::optional<std::filesystem::path> folder = arguments.find("--save");
    if (folder)
        std::filesystem::create_directories(*folder);

    std::vector<double> times;
    render::View& view = studio->view;
    if (!arguments.has("--focus") && !arguments.has("--isolate") && view.camera.mode == render::CameraMode::Orbit)
        view.camera = view.camera.fitted(view.scene->box(rootObject), view.size);
    // A turn of the head, or a swing round the target, by a full circle in all.
    const float turnPixels = float(view.size.y) * (view.camera.mode == render::CameraMode::Walk ? 4.0F : 2.0F);
    while (times.size() < frames) {
        studio->takeNextFrame();
        view.camera.orbit({-turnPixels / float(frames), 0}, view.size);
        times.push_back(millisecondsOf([&] { studio->draw(); }));
        if (folder) {
            OutputFile file(*folder / fmt::format("frame-{:04}.png", times.size()), arguments.replace());
            studio->save(file);
        }
    }
    std::ranges::sort(times);
    const double mean = std::reduce(times.begin(), times.end()) / double(frames);
    QJsonObject result{{"device", QString::fromStdString(studio->device.name())},
                       {"quality", view.finish == render::Finish::Fast ? "fast" : "full"},
                       {"width", view.size.x},
                       {"height", view.size.y},
                       {"gpus", qint64(view.scene->site().count(Kind::Gpu))},
                       {"frames", qint64(frames)},
                       {"fps", 1000 / mean},
                       {"mean_ms", mean},
                       {"median_ms", times[frames / 2]},
                       {"worst_ms", times.back()},
                       {"first_picture_ms", firstPicture}};
    timeResponses(*studio, result);
    if (arguments.has("--json")) {
        printJson(result);
        return ExitCode::Success;
    }
    printResult(fmt::format("{} frames of {}×{} on {}: {:.1f} a second\n", frames, view.size.x, view.size.y,
                            studio->device.name(), 1000 / mean));
    for (const auto& [title, key] : {std::pair("Mean frame", "mean_ms"),
                                     {"Median frame", "median_ms"},
                                     {"Worst frame", "worst_ms"},
                                     {"First picture", "first_picture_ms"},
                                     {"Pick", "pick_ms"},
                                     {"Change of overlay", "overlay_change_ms"},
                                     {"From rest to full", "rest_to_full_ms"},
                                     {"Its longest slice", "longest_slice_ms"}})
        printResult(fmt::format("{:<18}{:>8.1f} ms\n", title, result[key].toDouble()));
    return ExitCode::Success;
}

std::vector<Option> withViewOptions(std::vector<Option> options)
{
    options.insert(options.begin(), siteArgument());
    options.insert(options.end(),
                   {{"--size", "WxH", "In pixels; by default 1920x1080"},
                    {"--at", "T", "The time: by default a recording's end, or a simulation's start"},
                    {"--overlay", "M", "The metric that gives the colours; by default gpu.temperature"},
                    {"--focus", "PATH", "Look at this object, and select it"},
                    {"--select", "PATH", "Outline and label this object"},
                    {"--trace", "NETWORK", "Show the selection's path through power, coolant or network"},
                    {"--isolate", "PATH", "Draw only this object and those in it"},
                    {"--camera", "MODE", "orbit (the default), walk or plan"},
                    {"--turn", "DEGREES", "Swing a view from the air anticlockwise"},
                    {"--hide", "LAYER", "Leave out it, power, coolant or network", Option::Form::Repeated},
                    {"--roofs", "", "Draw buildings closed", Option::Form::Flag},
                    {"--fail", "PATH", "Simulate with this object failed", Option::Form::Repeated},
                    {"--bare", "", "Leave out the legend, labels and badge", Option::Form::Flag},
                    forceOption()});
    return options;
}

} // namespace

Command renderCommand()
{
    return {"render", "Draw a site or a moment of a recording as a PNG picture",
            withViewOptions({{"-o,--output", "PNG", "The picture to write", Option::Form::Required},
                             {"--quality", "Q", "full (the default) or fast"}}),
            renderPicture};
}

Command benchCommand()
{
    return {"bench", "Time an orbit of a site, with new state in every frame",
            withViewOptions({{"--frames", "N", "How many make the orbit; by default 60"},
                             {"--quality", "Q", "fast (the default) or full"},
                             {"--save", "DIR", "Keep the frames there as PNG"},
                             jsonOption()}),
            timeOrbit};
}

} // namespace rhodes
