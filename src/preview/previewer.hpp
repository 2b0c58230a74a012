#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

#include "engine/engine.hpp"
#include "preview/line_profile.hpp"
#include "preview/thumbnail.hpp"

namespace cleave {

/// A Scene is a chain at one moment. A simulation's states are the copy in the request's `saved`.
struct Scene {
    Request request;
    double time = 0;
    std::uint32_t frame = 0;
    std::int64_t steps_ahead = 0;  ///< a simulation takes this many steps before it is drawn
    /// Tells apart the copies of a simulation. Scenes with the same number must have the same copy.
    std::uint64_t copy_number = 0;
};

/// A Previewer computes pictures at their full size, and returns thumbnails or values of them. It has a
/// context of its own, so it cannot disturb another run on the device. Use it from one thread at a time.
///
/// Each function throws an Error if the chain does not run, and Cancelled soon after `stop` is requested.
class Previewer {
public:
    Previewer(const Catalogue& catalogue, const Device& device, std::shared_ptr<Preflight> preflight);

    /// Returns the picture as the window would show it. With a `detail`, returns only the pixels around that
    /// point, which are then not shrunk.
    std::shared_ptr<const Thumbnail> thumbnail(Scene scene, std::optional<PicturePoint> detail,
                                               const std::stop_token& stop);

    LineProfile profile(Scene scene, const PictureLine& line, const std::stop_token& stop);

private:
    using SceneKey = HashKey<Scene>;

    /// The keys under which a scene's picture is remembered. Which one applies is known only from its plan.
    struct SceneKeys {
        SceneKey if_still, if_animated;
    };

    SceneKeys keys_of(const Scene& scene) const;
    std::shared_ptr<PreparedRun> draw(Scene& scene, const std::stop_token& stop);
    void feed_videos(PreparedRun& prepared, std::uint32_t frame, std::uint32_t first, std::uint32_t last);

    Catalogue catalogue_;
    std::shared_ptr<std::stop_token> stop_ =
        std::make_shared<std::stop_token>();  // the driver's hooks read it
    Executor executor_;
    Engine engine_;
    std::map<SceneKey, std::shared_ptr<const Thumbnail>> thumbnails_;
    std::shared_ptr<PreparedRun> profiled_;  // kept, so that moving the line computes nothing
    SceneKey profiled_key_;
    std::map<std::pair<std::shared_ptr<const FrameSource>, std::uint32_t>, Frame> video_frames_;
};

}  // namespace cleave
