#pragma once

namespace cleave::ui {

/// ExploreState is what the drawer for exploring remembers between frames.
struct ExploreState {
    enum class Tab { Graph, Sheet, Snapshots, Profile };

    bool shown = false;
    Tab tab = Tab::Graph;
    float height = 260;  ///< This is in design pixels.
};

}  // namespace cleave::ui
