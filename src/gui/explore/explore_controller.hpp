#pragma once

#include "gui/explore/explore_results.hpp"
#include "gui/explore/explore_state.hpp"
#include "player/session_set.hpp"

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
    ui::ExploreResults results_;
};

}  // namespace cleave
