#pragma once

#include <imgui.h>

#include <optional>
#include <string>

#include "chain/edits.hpp"
#include "gui/actions.hpp"
#include "gui/explore/explore_state.hpp"
#include "gui/panel_content.hpp"

// These are the parts of the graph. A box is known by its index in the GraphLayout.
namespace cleave::ui {

/// These lengths are in design pixels.
inline constexpr float box_width = 128, box_heading = 21, box_picture = 63, box_footing = 20, box_gap = 10,
                       column_gap = 44, port_width = 14;

/// A GraphView says where the parts of the graph are on the screen in this frame.
struct GraphView {
    const Chain& chain;
    const GraphLayout& layout;
    ImVec2 origin;
    float box_height;

    /// Returns the box's stage, or null if the box is one of the chain's inputs.
    const StageUse* use_of(std::size_t box) const;
    /// Returns how many inputs the box shows, which are the connected ones and the next optional one.
    std::size_t port_count(std::size_t box) const;

    float left_of_column(std::size_t column) const;
    ImVec2 low_of(std::size_t box) const;
    ImVec2 high_of(std::size_t box) const;
    ImVec2 output_of(std::size_t box) const;
    ImVec2 input_of(std::size_t box, std::size_t slot) const;
    float port_spacing(std::size_t box) const;
    /// Returns the box that is at a position, or that has a port there, or else the number of boxes.
    std::size_t box_at(ImVec2 position) const;
};

/// Returns the name of the box that a picture belongs to.
std::string box_of_picture(const Chain& chain, const std::string& picture);

/// Draws a box with its thumbnail, its time and its buttons.
void graph_box(const PanelContent& content, ExploreState& state, const GraphView& view, std::size_t box,
               Actions& actions);

/// Draws all the wires. Those of the box `lit` stand out.
void draw_wires(const GraphView& view, std::size_t lit);
void draw_wire(ImVec2 from, ImVec2 to, ImU32 colour, float thickness);

/// A PortClick says that a port was pressed, or that a wire from an output was dropped on nothing.
struct PortClick {
    WireEnd end;
    ImVec2 at;
};

/// Draws a box's ports, from which a drag may start.
std::optional<PortClick> box_ports(GraphState& state, const GraphView& view, std::size_t box);

/// Draws the wire that is being dragged, and connects it when it is dropped.
std::optional<PortClick> dragged_wire(const PanelContent& content, GraphState& state, const GraphView& view,
                                      Actions& actions);

/// Says why a wire cannot work, or returns an empty string if it can.
const std::string& why_no_wire(const PanelContent& content, GraphState& state, const edit::Rewire& wire);

/// These two open and draw the pop-up list of the pictures that an input can read.
void open_source_list(GraphState& state, const PortClick& click);
void source_list(const PanelContent& content, GraphState& state, Actions& actions);

}  // namespace cleave::ui
