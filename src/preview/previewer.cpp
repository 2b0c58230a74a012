#include "preview/previewer.hpp"

#include <algorithm>

#include "media/video/frame_reader.hpp"

namespace cleave {
namespace {

/// These hooks end the work between one build and the next, because a chain may need dozens of builds.
class CancellingHooks : public DriverHooks {
public:
    CancellingHooks(std::shared_ptr<const DriverHooks> usual, std::shared_ptr<const std::stop_token> stop)
        : usual_(std::move(usual)), stop_(std::move(stop)) {}

    void before_kernel() const override {
        if (stop_->stop_requested()) throw Cancelled{};
        usual_->before_kernel();
    }
    void build_users_code(const std::function<void()>& build) const override {
        usual_->build_users_code(build);
    }
    cl::Event launch_users_kernel(const std::function<cl::Event()>& enqueue,
                                  const CrashMessages& messages) const override {
        return usual_->launch_users_kernel(enqueue, messages);
    }

private:
    std::shared_ptr<const DriverHooks> usual_;
    std::shared_ptr<const std::stop_token> stop_;
};

Device cancellable(Device device, std::shared_ptr<const std::stop_token> stop) {
    device.hooks = std::make_shared<CancellingHooks>(device.hooks, std::move(stop));
    return device;
}

std::shared_ptr<Preflight> cancellable(std::shared_ptr<Preflight> preflight,
                                       std::shared_ptr<const std::stop_token> stop) {
    if (preflight) preflight->cancel_when([stop = std::move(stop)] { return stop->stop_requested(); });
    return preflight;
}

/// Makes a request of the window into one that shares nothing with the window's run.
void detach(Request& request, Sink sink) {
    request.sink = sink;
    request.simulation = nullptr;
    request.resumption.reset();
    request.probing = Probing::None;
    if (!request.view_settings) request.view_settings.emplace();
}

Rect part_around(PicturePoint point, Size picture) {
    const Size size{std::min(picture.width, 128), std::min(picture.height, 72)};
    const PixelPosition centre = point.pixel_in(picture);
    return {std::clamp(centre.x - size.width / 2, 0, picture.width - size.width),
            std::clamp(centre.y - size.height / 2, 0, picture.height - size.height), size};
}

}  // namespace

// The catalogue also reads built-in files in place of a user's, so that the gallery can have a colour
// lattice.
Previewer::Previewer(const Catalogue& catalogue, const Device& device, std::shared_ptr<Preflight> preflight)
    : catalogue_(
          catalogue.reading_with([&catalogue](const std::string& path) { return catalogue.read(path); })),
      executor_(cancellable(device, stop_)),
      engine_(catalogue_, executor_, cancellable(std::move(preflight), stop_)) {}

Previewer::SceneKeys Previewer::keys_of(const Scene& scene) const {
    const Request& request = scene.request;
    const Graph graph = graph_up_to(graph_of(request, catalogue_), request.stage);
    const ViewSettings& view = request.view_settings.value();
    Hasher hasher;
    hasher.add(result_key(graph), view.contrast, view.manual, view.channel, view.comparison,
               request.chain.input_kind);
    for (const Input& input : request.inputs) hasher.add(input.image);
    for (const Node& node : graph)
        for (std::size_t i = 0; i < node.values().size(); ++i)
            if (node.pass().parameters[i].type == Parameter::Type::Cube)
                if (const std::string file = to_text(node.values()[i]); file != "none")
                    hasher.add(catalogue_.read(file));
    const auto if_still = hasher.finish<SceneKey>();
    return {if_still,
            key_of<SceneKey>(if_still, scene.time, scene.frame, scene.steps_ahead, scene.copy_number)};
}

/// Gives the run one frame of each video. Decoded frames from `first` to `last` are kept for the next run.
void Previewer::feed_videos(PreparedRun& prepared, std::uint32_t frame, std::uint32_t first,
                            std::uint32_t last) {
    for (auto& [index, video] : prepared.feeds) {
        // The window holds the camera, so a preview has only its first frame.
        if (video.frame_source->is_live()) continue;
        if (!video_frames_.contains({video.frame_source, frame})) {
            FrameReader reader(video.frame_source, frame % video.frame_source->frames, true);
            for (std::uint32_t number = frame; number <= last; ++number)
                if (auto decoded = reader.take())
                    video_frames_[{video.frame_source, number}] = std::move(decoded->frame);
        }
        if (const auto found = video_frames_.find({video.frame_source, frame}); found != video_frames_.end())
            video.feed->put(found->second);
    }
    std::erase_if(video_frames_, [&](const auto& entry) {
        const std::uint32_t number = entry.first.second;
        return number > last || number + max_frames_back < first ||
               std::ranges::none_of(prepared.feeds, [&](const auto& feed) {
                   return feed.second.frame_source == entry.first.first;
               });
    });
}

std::shared_ptr<PreparedRun> Previewer::draw(Scene& scene, const std::stop_token& stop) {
    *stop_ = scene.request.stop = stop;
    const auto prepared = engine_.prepare(scene.request);
    PlanRunner& run = prepared->run;
    const Plan& plan = run.plan();

    // The frames that the picture looks back on are drawn first. A simulation cannot go back, so it has none.
    const std::uint32_t earlier =
        run.simulation() ? 0 : std::min(scene.frame, static_cast<std::uint32_t>(plan.earlier_frames));
    const double rate =
        prepared->feeds.empty() ? 60 : prepared->feeds.begin()->second.frame_source->timing.rate.value();
    for (std::uint32_t back = earlier + 1; back-- > 0;) {
        FrameInputs inputs{std::max(0.0, scene.time - back / rate), scene.frame - back, 0};
        feed_videos(*prepared, inputs.frame, scene.frame - earlier, scene.frame);
        if (run.simulation()) {
            // A simulation that starts afresh takes one step before its first picture, as it does in the
            // window.
            inputs.steps = std::max<std::int64_t>(scene.steps_ahead, run.simulation()->steps() == 0 ? 1 : 0);
            inputs.time +=
                static_cast<double>(scene.steps_ahead) / (plan.step_rate > 0 ? plan.step_rate : rate);
        }
        run.run_and_wait(inputs, nullptr, stop);
    }
    return prepared;
}

std::shared_ptr<const Thumbnail> Previewer::thumbnail(Scene scene, std::optional<PicturePoint> detail,
                                                      const std::stop_token& stop) {
    constexpr std::size_t max_remembered = 256;
    profiled_.reset();
    detach(scene.request, Sink::Rgba8Buffer);
    SceneKeys keys = keys_of(scene);
    for (SceneKey* key : {&keys.if_still, &keys.if_animated}) {
        if (detail) *key = key_of<SceneKey>(*key, detail->x, detail->y);
        if (const auto known = thumbnails_.find(*key); known != thumbnails_.end()) return known->second;
    }

    const auto prepared = draw(scene, stop);
    const Size size = prepared->run.plan().size;
    const Rect part = detail ? part_around(*detail, size) : Rect{0, 0, size};
    auto thumbnail = std::make_shared<const Thumbnail>(thumbnail_of(part.size, [&](int top, int count) {
        if (stop.stop_requested()) throw Cancelled{};
        return executor_.download(prepared->run.result(),
                                  Rect{part.x, part.y + top, {part.size.width, count}});
    }));
    if (thumbnails_.size() == max_remembered) thumbnails_.clear();
    return thumbnails_[prepared->is_animated() ? keys.if_animated : keys.if_still] = std::move(thumbnail);
}

LineProfile Previewer::profile(Scene scene, const PictureLine& line, const std::stop_token& stop) {
    detach(scene.request, Sink::Native);
    const SceneKeys keys = keys_of(scene);
    if (!profiled_ || (profiled_key_ != keys.if_still && profiled_key_ != keys.if_animated)) {
        profiled_.reset();
        profiled_ = draw(scene, stop);
        profiled_key_ = profiled_->is_animated() ? keys.if_animated : keys.if_still;
    }
    return profile_of(line, profiled_->run.plan().size, profiled_->graph.back().units,
                      [&](Rect part) { return executor_.download(profiled_->run.result(), part); });
}

}  // namespace cleave
