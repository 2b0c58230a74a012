#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "gui/warps/model_results.hpp"

namespace cleave::ui {

/// A WarpCursor is one view's place in a warp's steps.
struct WarpCursor {
    /// The view shows this until the answer to a newer wish comes, so that it does not flicker.
    std::shared_ptr<const WatchedWarp> shown;
    std::size_t step = 0;
    float scrolled_lines = 0;  ///< The source is scrolled this far from the step's line.

    bool has_steps() const { return shown && !shown->trace.steps.empty(); }
    const model::WarpTrace& trace() const { return shown->trace; }
    const model::WarpStep& current() const { return trace().steps[step]; }
    void go_to(std::size_t wanted) {
        step = wanted;
        scrolled_lines = 0;
    }
};

/// A WarpSelection is the warp that the Warp tab shows for one variant.
struct WarpSelection {
    model::WarpChoice choice;
    WarpCursor cursor;
    std::optional<SourceLocation> sought;  ///< The cursor goes to this line when the warp's steps have come.
};

/// A WarpBlockState is what one of a lesson's `warp` blocks remembers.
struct WarpBlockState {
    std::size_t variant = 0;
    std::map<std::size_t, WarpCursor> cursors;  ///< There is one for each of the block's variants.
};

/// WarpState is what the views of warps remember between frames.
struct WarpState {
    float drawer_height = 400;  ///< This replaces the instruments' height while the Warp tab is open.
    std::string pipeline;       ///< The members below are about this pipeline, and are reset when it changes.
    std::map<std::string, WarpSelection> selections;  ///< The keys are the variants' names.
    std::map<std::string, WarpBlockState> blocks;     ///< The keys are the blocks' texts.
    ModelQuery query;                                 ///< The views add to this as they are drawn.

    void begin_frame(const std::string& open_pipeline) {
        if (pipeline != open_pipeline) *this = {drawer_height, open_pipeline};
        query = {};
    }
};

}  // namespace cleave::ui
