#pragma once

#include <imgui.h>

#include <functional>
#include <string>
#include <string_view>

#include "gui/explore/explore_state.hpp"
#include "gui/panel_content.hpp"

// These are the widgets that the tabs of the drawer for exploring share.
namespace cleave::ui {

/// A Region is a child window that is open until the end of the scope. The arrow keys move into it and out
/// of it as if its items were its parent's.
class Region {
public:
    explicit Region(const char* name, ImVec2 size = {}, ImGuiWindowFlags flags = 0);
    ~Region() { ImGui::EndChild(); }
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
};

/// Draws a text field with a hint. `callback` is ImGui's, and hears of the up and down keys if it is given.
/// Returns whether Enter was pressed in the field.
bool hinted_field(std::string& words, const char* hint, ImGuiInputTextCallback callback = nullptr,
                  void* data = nullptr);

/// Places the next pop-up so that its bottom left corner is near `corner`, and all of it is in the window.
/// It is made smaller than `size` if it has to be.
void place_pop_up(ScreenPoint corner, ImVec2 size);

/// Returns the first line of a text, cut short if it is wider than `width`.
std::string first_line(std::string_view words, float width);

/// Draws a wish's thumbnail between two corners, or a placeholder until it is ready. The wish is made only if
/// that area is in view. Returns why there is no thumbnail, if it has failed.
std::string wished_thumbnail(const PanelContent& content, ExploreState& state, ThumbnailWish wish, ImVec2 low,
                             ImVec2 high);

/// Draws a border around an area if it is chosen or under the pointer.
void choice_border(ImVec2 low, ImVec2 high, bool is_chosen, bool is_hovered);

/// Draws the row that sets how far a simulation runs on before its values are compared.
void steps_ahead_row(const PanelContent& content, ExploreState& state);

/// Draws a tab's settings on the left, and its pictures on the right. A drawer that is too narrow for both
/// has a button that switches `shows_settings`.
void settings_and_pictures(bool& shows_settings, const std::function<void()>& settings,
                           const std::function<void()>& pictures);

}  // namespace cleave::ui
