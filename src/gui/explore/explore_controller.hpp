#pragma once

#include <memory>
#include <set>

#include "gui/explore/explore_results.hpp"
#include "gui/explore/explore_state.hpp"
#include "player/session_set.hpp"
#include "preview/gallery.hpp"
#include "preview/preview_worker.hpp"

namespace cleave {

/// An ExploreController computes what the drawer for exploring and the gallery show, in the background.
class ExploreController {
public:
    ExploreController(const Catalogue& catalogue, SessionSet& sessions);

    /// Collects finished work. Call this once a frame, before `results`.
    void refresh();
    const ui::ExploreResults& results() const { return results_; }

    /// Starts the work that the drawer needs. `drawer` is null while it is closed. `gallery` names the
    /// thumbnails that are wanted, the most urgent first.
    void want(const ui::ExploreState* drawer, const Strings& gallery, bool is_dragging);
    bool is_working() const;

private:
    using ChainKey = HashKey<struct ChainTag>;
    using MomentKey = HashKey<struct MomentTag>;
    using Jobs = std::vector<PreviewWorker::Job>;

    ChainKey chain_key() const;
    MomentKey moment_key() const;
    bool is_scene_due() const;
    void take_scene();
    void store(PreviewWorker::Finished finished);
    void add_gallery_jobs(const Strings& names, bool may_render, Jobs& jobs);
    void add_drawer_jobs(const ui::ExploreState& drawer, bool is_dragging, Jobs& jobs);

    const Catalogue& catalogue_;
    SessionSet& sessions_;
    ui::ExploreResults results_;

    std::optional<ui::ExploreState::Tab> tab_;  // empty while the drawer is closed
    std::set<std::string> wished_;
    int refreshes_ = 0;
    std::string pipeline_;

    // The scene is the chain and the moment that the drawer shows. Each new one starts a generation.
    std::shared_ptr<const Scene> scene_;
    ChainKey scene_chain_, checked_chain_;
    MomentKey scene_moment_;
    std::uint64_t generation_ = 0, pipeline_generation_ = 0, profile_generation_ = 0;
    double scene_cost_ms_ = 0;
    Stopwatch since_result_;
    bool wants_new_scene_ = false, has_work_left_ = false;

    std::shared_ptr<const GalleryCache> gallery_cache_;
    std::set<std::string> not_cached_, failed_;  // these are names in the gallery
    std::unique_ptr<PreviewWorker> worker_;
};

}  // namespace cleave
