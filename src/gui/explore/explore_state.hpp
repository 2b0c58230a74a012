#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "preview/graph_layout.hpp"
#include "preview/line_profile.hpp"
#include "preview/stage_offers.hpp"
#include "preview/sweep.hpp"

namespace cleave::ui {

/// A ScreenPoint is a position in ImGui's units, for code that cannot see ImGui.
struct ScreenPoint {
    float x = 0, y = 0;
};

/// A ThumbnailWish asks for a thumbnail of the running chain, which may be changed for the purpose.
struct ThumbnailWish {
    std::string key;    ///< The thumbnail is found under this key, which must tell all the wishes apart.
    std::string stage;  ///< An empty name means the chain's result.
    std::vector<std::pair<ParameterAddress, Value>> values;
    std::int64_t steps_ahead = 0;
    std::optional<PicturePoint> detail;
};

/// StageSearch is the state of the list in which the user looks for a stage to add.
struct StageSearch {
    std::vector<StageOffer> offers;
    std::string query;
    std::size_t highlighted = 0;  ///< This is an index among the offers that match.
    ScreenPoint corner;           ///< The list's bottom left corner is here.
};

/// A WireEnd is a box's output or, if it has a slot, one of its inputs.
struct WireEnd {
    std::string box;
    std::optional<std::size_t> slot;
};

/// GraphState is what the graph remembers between frames.
struct GraphState {
    GraphLayout layout;
    std::uint64_t layout_key = 0;  ///< This identifies the wiring and the scale that `layout` is for.
    std::string revealed;          ///< The graph has already scrolled to this shown stage.

    bool shows_pictures = true;  ///< Without them, more of a large chain is in view.
    bool is_panning = false;
    std::optional<WireEnd> dragged;  ///< The user is dragging a wire from this end.
    WireEnd listed;                  ///< The list of sources is for this input.
    ScreenPoint list_corner;
    std::string search_source;  ///< The stage that the search adds will read this picture.
    bool search_inserts = false;

    // The answer for the last wire that was tried is kept, because finding it takes a whole graph.
    std::string tried_wire, why_not;
};

/// SheetState holds the contact sheet's settings.
struct SheetState {
    std::array<std::optional<Sweep>, 2> sweeps;  ///< The first runs across, and the second down.
    bool shows_detail = false;
};

/// ProfileState holds the profile's line.
struct ProfileState {
    PictureLine line;
    std::size_t cursor = 0;  ///< The readout is for this pixel of the line.
    enum class Drag { None, Starting, From, To } drag = Drag::None;
    PicturePoint pressed;  ///< A new line starts here once the mouse has moved.
};

/// ExploreState is what the drawer for exploring remembers between frames.
struct ExploreState {
    enum class Tab { Graph, Sheet, Snapshots, Profile };

    bool shown = false;
    Tab tab = Tab::Graph;
    float height = 276;  ///< This is in design pixels.

    std::string pipeline;  ///< The tabs' states are about this pipeline, and are reset when it changes.
    GraphState graph;
    SheetState sheet;
    ProfileState profile;
    bool shows_settings = false;  ///< A narrow drawer shows either the settings or the pictures.
    std::string snapshot_name;
    std::int64_t steps_ahead = 30;  ///< A simulation runs on by this many steps with the values to compare.
    StageSearch search;

    std::vector<ThumbnailWish> wishes;  ///< These are the thumbnails in view in the latest frame.
    int refreshes = 0;                  ///< This counts how often the user has asked for the current moment.
};

}  // namespace cleave::ui
