#pragma once

#include <imgui.h>

#include <array>
#include <string>

#include "editor/syntax.hpp"
#include "gui/panel_content.hpp"

namespace cleave::ui {

/// The palette has neutral greys and one accent. Every text colour has a contrast of at least 4.5:1 on the
/// panel.
namespace colour {
inline constexpr ImU32 panel = IM_COL32(27, 28, 31, 255);
inline constexpr ImU32 well = IM_COL32(17, 18, 20, 255);
inline constexpr ImU32 field = IM_COL32(42, 44, 49, 255);
inline constexpr ImU32 hovered = IM_COL32(56, 59, 66, 255);
inline constexpr ImU32 border = IM_COL32(52, 54, 60, 255);
inline constexpr ImU32 text = IM_COL32(234, 236, 240, 255);
inline constexpr ImU32 dim = IM_COL32(160, 165, 175, 255);
inline constexpr ImU32 faint = IM_COL32(78, 82, 90, 255);  // This is for disabled controls.
inline constexpr ImU32 accent = IM_COL32(47, 104, 205, 255);
inline constexpr ImU32 accent_faint = IM_COL32(46, 72, 120, 255);
inline constexpr ImU32 host = IM_COL32(122, 127, 138, 255);
inline constexpr ImU32 good = IM_COL32(98, 160, 128, 255);
inline constexpr ImU32 warning = IM_COL32(232, 190, 84, 255);
inline constexpr ImU32 error = IM_COL32(244, 118, 108, 255);
inline constexpr ImU32 reference = IM_COL32(255, 170, 60, 255);
inline constexpr std::array<ImU32, 4> channels{IM_COL32(255, 140, 130, 255), IM_COL32(130, 225, 140, 255),
                                               IM_COL32(140, 180, 255, 255), text};
}  // namespace colour

/// Returns the colour of the kernel that computes a stage. Fused stages have the same colour.
ImU32 stage_colour(const PanelContent& content, const std::string& stage);
ImU32 kernel_colour(const PanelContent& content, const Strings& stages);

/// Returns one of a few colours that are easy to tell apart. The colours repeat as `index` grows.
ImU32 distinct_colour(std::size_t index);

ImU32 syntax_colour(SyntaxSpan::Kind kind);

ImU32 with_alpha(ImU32 colour, float alpha);

/// Sets the style and loads the fonts. `content_scale` is the number of framebuffer pixels in a design pixel,
/// and `pixels_per_unit` is the number in one of ImGui's units.
void apply_theme(float content_scale, float pixels_per_unit);

/// Converts design pixels to ImGui's units. A design pixel is one pixel at 100% scale and 100% text size.
float px(float design_pixels);

/// Returns the number of framebuffer pixels in one of ImGui's units.
float density();

/// Converts a position in the framebuffer to ImGui's units.
ImVec2 in_units(double x, double y);

/// A FontFace names one of the loaded fonts. Code is the editor's. Poster is the large one, for a race's
/// captions and a show's charts.
enum class FontFace { Sans, Bold, Title, Mono, Poster, Code };

/// A ScopedFont makes a face the current font until the end of the scope.
class ScopedFont {
public:
    explicit ScopedFont(FontFace face) {
        ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]);
    }
    ~ScopedFont() { ImGui::PopFont(); }
    ScopedFont(const ScopedFont&) = delete;
    ScopedFont& operator=(const ScopedFont&) = delete;
};

}  // namespace cleave::ui
