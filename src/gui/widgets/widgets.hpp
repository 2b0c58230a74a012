#pragma once

#include <optional>
#include <string_view>

#include "gui/widgets/theme.hpp"

// Small parts that the panels share. All take users' text as it is, never as a format or an ImGui label.
namespace cleave::ui {

/// Pushes an ImGui id until the end of the scope.
class UseId {
public:
    explicit UseId(std::string_view id) { ImGui::PushID(id.data(), id.data() + id.size()); }
    ~UseId() { ImGui::PopID(); }
    UseId(const UseId&) = delete;
    UseId& operator=(const UseId&) = delete;
};

/// A fixed, bare ImGui window for the scope. A height of 0 fits the content.
class Pane {
public:
    Pane(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);
    ~Pane() { ImGui::End(); }
    Pane(const Pane&) = delete;
    Pane& operator=(const Pane&) = delete;
};

float text_width(std::string_view text);

/// The text, cut short with an ellipsis if it is wider than `width`.
std::string shortened(std::string_view text, float width);

void text(std::string_view text, ImU32 colour = colour::text);
void wrapped_text(std::string_view text, ImU32 colour = colour::text);

/// Stays on the line, and moves to `width` from its right edge.
void go_right(float width);

/// On the current line, ending `inset` from the right edge.
void text_at_right(std::string_view text, float inset, ImU32 colour = colour::text);

/// For the last item. Nothing if the text is empty.
void tooltip(std::string_view text);

/// A square of colour, then stays on the line.
void swatch(ImU32 colour);

/// A button that shows whether it is chosen. `width` 0 fits the label; `mark` puts a colour under it.
bool chip(std::string_view label, bool chosen, float width = 0, ImU32 mark = 0);

/// A button that is only a dim label until it is pointed at, or that is faint and dead.
bool quiet_button(std::string_view label, float width, std::string_view help, bool enabled = true,
                  bool lit = false);

/// A line of text. Returns whether Enter was pressed in it.
bool text_field(std::string& text);

void bold(std::string_view text, ImU32 colour = colour::text);

/// A dim label in the left column; the next item fills the rest of the row. Returns whether it was
/// double-clicked.
bool row_label(std::string_view label, std::string_view help);

/// A row of a pop-up list. Returns whether it was just picked.
bool menu_item(std::string_view label, bool chosen, float width);

/// Stays on the line if an item of that width still fits there.
void flow_on(float width, float gap);

/// Straight onto the window, on whole pixels.
void draw_text(ImVec2 at, std::string_view text, ImU32 colour = colour::text);

/// A line of OpenCL C, with its comment dim and a kernel's or stage's heading lit.
void code_line(std::string_view line);

/// A label on a ground of its own, to read over a picture.
void tag(std::string_view label, ImVec2 at);

/// Returns the one just picked.
std::optional<std::size_t> drop_down(const Strings& labels, std::size_t chosen);

/// A row of chips, or a drop-down list if they do not fit.
std::optional<std::size_t> switcher(const Strings& labels, std::size_t chosen);

}  // namespace cleave::ui
