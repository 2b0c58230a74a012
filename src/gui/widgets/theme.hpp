#pragma once

#include <imgui.h>

#include <array>
#include <string>

#include "gui/state.hpp"

namespace cleave::ui {

/// Neutral greys and one accent. Every text colour has a contrast of at least 4.5:1 on the panel.
namespace colour {
inline constexpr ImU32 panel = IM_COL32(27, 28, 31, 255);
inline constexpr ImU32 well = IM_COL32(17, 18, 20, 255);
inline constexpr ImU32 field = IM_COL32(42, 44, 49, 255);
inline constexpr ImU32 hovered = IM_COL32(56, 59, 66, 255);
inline constexpr ImU32 border = IM_COL32(52, 54, 60, 255);
inline constexpr ImU32 text = IM_COL32(234, 236, 240, 255);
inline constexpr ImU32 dim = IM_COL32(160, 165, 175, 255);
inline constexpr ImU32 faint = IM_COL32(78, 82, 90, 255);  // for what cannot be used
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

/// The colour of the kernel that computes a stage. Stages that are fused share one.
ImU32 stage_colour(const State& state, const std::string& stage);
ImU32 kernel_colour(const State& state, const Strings& stages);

/// A few colours that are easy to tell apart, over and over.
ImU32 distinct_colour(std::size_t index);

ImU32 with_alpha(ImU32 colour, float alpha);

/// Sets the style and loads the fonts. `content_scale` is framebuffer pixels to a pixel of the design,
/// and `pixels_per_unit` those to one of ImGui's units.
void apply_theme(float content_scale, float pixels_per_unit);

/// Pixels of the design, in ImGui's units.
float px(float design_pixels);

/// Framebuffer pixels to one of ImGui's units.
float density();

/// A place in the framebuffer, in ImGui's units.
ImVec2 in_units(double x, double y);

enum class Face { Sans, Bold, Title, Mono, Poster };

/// Uses a face until the end of the scope.
class UseFace {
public:
    explicit UseFace(Face face) { ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]); }
    ~UseFace() { ImGui::PopFont(); }
    UseFace(const UseFace&) = delete;
    UseFace& operator=(const UseFace&) = delete;
};

}  // namespace cleave::ui
