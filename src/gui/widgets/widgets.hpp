#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gui/widgets/theme.hpp"

// These are the small widgets that the panels share. They show text literally, and never treat it as a format
// string or an ImGui label, so they are safe for the user's text.
namespace cleave::ui {

/// A ScopedId pushes an ImGui id until the end of the scope.
class ScopedId {
public:
    explicit ScopedId(std::string_view id) { ImGui::PushID(id.data(), id.data() + id.size()); }
    ~ScopedId() { ImGui::PopID(); }
    ScopedId(const ScopedId&) = delete;
    ScopedId& operator=(const ScopedId&) = delete;
};

/// A Pane is an ImGui window with no title bar and a fixed position, which is open until the end of the
/// scope. A height of 0 makes it fit its contents.
class Pane {
public:
    Pane(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);
    ~Pane() { ImGui::End(); }
    Pane(const Pane&) = delete;
    Pane& operator=(const Pane&) = delete;
};

/// These flags are for a pane that never scrolls, and that stays behind the dialogs.
inline constexpr ImGuiWindowFlags fixed_pane = ImGuiWindowFlags_NoScrollbar |
                                               ImGuiWindowFlags_NoScrollWithMouse |
                                               ImGuiWindowFlags_NoBringToFrontOnFocus;

/// A FloatingPane is a Pane with a rounded border, in front of all that were declared before it.
class FloatingPane {
public:
    FloatingPane(const char* name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);

private:
    std::optional<Pane> pane_;
};

/// Begins an ImGui child window that the arrow keys enter and leave as if it were part of its pane.
void begin_scrolling_part(const char* name, ImVec2 size, ImGuiWindowFlags flags = 0);

/// Begins such a child window with a border, which leaves the wheel to its pane. Returns whether any of it is
/// in view.
bool begin_framed_part(const char* name, ImVec2 size);

float text_width(std::string_view text);

/// Returns the text, cut short with an ellipsis if it is wider than `width`.
std::string shortened(std::string_view text, float width);

void text(std::string_view text, ImU32 colour = colour::text);
void wrapped_text(std::string_view text, ImU32 colour = colour::text);

/// Moves the cursor to `width` from the right edge of the current line.
void align_right(float width);

/// Draws text on the current line, so that it ends `inset` from the right edge.
void text_at_right(std::string_view text, float inset, ImU32 colour = colour::text);

/// Gives the last item a tooltip, unless the text is empty.
void tooltip(std::string_view text);

/// Shows a tooltip at the mouse.
void show_tooltip(std::string_view text);

/// Draws a small square of colour, and stays on the same line.
void swatch(ImU32 colour);

bool was_key_pressed(ImGuiKey key);

/// Adds a button that draws nothing, and that the keyboard can reach. Returns whether it was pressed.
bool blank_button(const char* id, ImVec2 size);

/// Draws a button that shows whether it is chosen, and returns whether it was pressed. A `width` of 0 fits
/// the label. A non-zero `mark` is the colour of a line under the button.
bool chip(std::string_view label, bool chosen, float width = 0, ImU32 mark = 0);

/// Draws a button that looks like a dim label until the pointer is over it. Returns whether it was pressed. A
/// disabled button is faint and ignores clicks.
bool quiet_button(std::string_view label, float width, std::string_view help, bool enabled = true,
                  bool highlighted = false);

/// Draws a one-line text field. Returns whether Enter was pressed in it.
bool text_field(std::string& text);

void bold(std::string_view text, ImU32 colour = colour::text);

/// Draws a dim label in the left column, and makes the next item fill the rest of the row. Returns whether
/// the label was double-clicked.
bool row_label(std::string_view label, std::string_view help);

/// Draws a row of a pop-up list. Returns whether it was just picked.
bool menu_item(std::string_view label, bool chosen, float width);

/// Stays on the current line if an item of that width still fits on it.
void same_line_if_fits(float width, float gap);

/// Draws text at a position rounded to whole pixels, without adding an ImGui item.
void draw_text(ImVec2 at, std::string_view text, ImU32 colour = colour::text);

/// Draws a line of OpenCL C. Its comment is dim, and a kernel's or stage's declaration is highlighted.
void code_line(std::string_view line);

/// Draws a label on a solid background, so that it is readable over a picture.
void tag(std::string_view label, ImVec2 at);

/// Draws a drop-down list. Returns the index that was just picked, if any.
std::optional<std::size_t> drop_down(const Strings& labels, std::size_t chosen);

/// Draws a row of chips, or a drop-down list if they do not fit. Returns the index that was just picked, if
/// any.
std::optional<std::size_t> switcher(const Strings& labels, std::size_t chosen);

}  // namespace cleave::ui
