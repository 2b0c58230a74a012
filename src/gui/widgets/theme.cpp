#include "gui/widgets/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "embedded/embedded.hpp"

namespace cleave::ui {
namespace {

constexpr float design_rounding = 5;

/// These colours are based on Okabe and Ito's palette, which stays distinct with any colour vision.
constexpr std::array<ImU32, 7> kernel_colours{IM_COL32(204, 121, 167, 255), IM_COL32(86, 180, 233, 255),
                                              IM_COL32(230, 159, 0, 255),   IM_COL32(38, 190, 145, 255),
                                              IM_COL32(240, 228, 66, 255),  IM_COL32(230, 110, 50, 255),
                                              IM_COL32(150, 140, 240, 255)};

/// These are in the order of SyntaxSpan::Kind.
constexpr std::array<ImU32, 9> syntax_colours{colour::text,
                                              IM_COL32(180, 186, 198, 255),
                                              IM_COL32(204, 153, 235, 255),
                                              IM_COL32(110, 196, 220, 255),
                                              IM_COL32(232, 208, 140, 255),
                                              IM_COL32(240, 160, 110, 255),
                                              IM_COL32(160, 210, 140, 255),
                                              IM_COL32(134, 146, 140, 255),
                                              IM_COL32(140, 170, 240, 255)};

/// These ranges cover Latin, Greek, Cyrillic, punctuation, indices, arrows, the signs of mathematics, and the
/// marks of a lesson's progress.
constexpr auto glyphs =
    std::to_array<ImWchar>({0x20,   0x17f,  0x370,  0x45f,  0x2010, 0x2033, 0x2070, 0x209c, 0x2113,
                            0x2113, 0x2190, 0x2194, 0x21a6, 0x21a6, 0x21d0, 0x21d4, 0x2200, 0x22ef,
                            0x2308, 0x230b, 0x25cb, 0x25cb, 0x2713, 0x2713, 0x27e8, 0x27e9, 0});

/// Inter lacks most signs of mathematics, so it takes those in these ranges from the monospaced font.
constexpr auto borrowed_glyphs =
    std::to_array<ImWchar>({0x21a6, 0x21a6, 0x2200, 0x22ef, 0x2308, 0x230b, 0x27e8, 0x27e9, 0});

/// Comments in code also have accents of every kind, indices, and the signs of mathematics.
constexpr std::array<ImWchar, 11> code_glyphs{0x20,   0x24f,  0x370,  0x52f,  0x1e00, 0x1eff,
                                              0x2010, 0x22ff, 0x2500, 0x257f, 0};

/// The poster face has only ASCII, the multiplication sign and the ellipsis, because large letters fill the
/// atlas quickly.
constexpr std::array<ImWchar, 7> poster_glyphs{0x20, 0xff, 0x2013, 0x2013, 0x2026, 0x2026, 0};

void add_font(std::string_view name, float pixels, const ImWchar* ranges = glyphs.data(),
              bool adds_to_last = false) {
    const std::string_view bytes = embedded_files().at(name);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.MergeMode = adds_to_last;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
        const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), std::round(pixels), &config, ranges);
}

void add_text_font(std::string_view name, float pixels) {
    add_font(name, pixels);
    add_font("fonts/mono", 1.1f * pixels, borrowed_glyphs.data(), true);
}

void set_colours(ImGuiStyle& style) {
    ImGui::StyleColorsDark(&style);
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set(colour::text, {ImGuiCol_Text, ImGuiCol_CheckMark});
    set(colour::dim, {ImGuiCol_TextDisabled});
    set(colour::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    set(colour::border, {ImGuiCol_Border, ImGuiCol_Separator});
    set(colour::field, {ImGuiCol_FrameBg, ImGuiCol_Button});
    set(colour::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                          ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    set(colour::accent_faint, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive});
    set(colour::accent, {ImGuiCol_TextSelectedBg});
    set(0, {ImGuiCol_NavHighlight, ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg, ImGuiCol_SliderGrab,
            ImGuiCol_SliderGrabActive});
}

}  // namespace

ImU32 distinct_colour(std::size_t index) {
    return kernel_colours.at(index % kernel_colours.size());
}

ImU32 syntax_colour(SyntaxSpan::Kind kind) {
    return syntax_colours.at(static_cast<std::size_t>(kind));
}

ImU32 with_alpha(ImU32 colour, float alpha) {
    return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * std::clamp(alpha, 0.0f, 1.0f))
                                             << IM_COL32_A_SHIFT;
}

ImU32 kernel_colour(const PanelContent& content, const Strings& stages) {
    if (stages.empty()) return colour::host;
    return distinct_colour(std::ranges::find(content.stages, stages[0]) - content.stages.begin());
}

ImU32 stage_colour(const PanelContent& content, const std::string& stage) {
    for (const KernelTimings& kernel : content.timings.kernels)
        if (std::ranges::count(kernel.stages, stage) > 0) return kernel_colour(content, kernel.stages);
    // A result that shares its kernel, or that a loop or a pyramid makes, is timed under a longer name.
    for (const KernelTimings& kernel : content.timings.kernels)
        if (!kernel.stages.empty() && kernel.stages[0].starts_with(stage + "/"))
            return kernel_colour(content, kernel.stages);
    return colour::hovered;  // The stage is not running.
}

void apply_theme(float content_scale, float pixels_per_unit) {
    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    // The fonts must be added in the order of FontFace. ImGui's font size is the line height, and Inter's
    // letters take 0.83 of it.
    add_text_font("fonts/sans", 17 * content_scale);
    add_text_font("fonts/bold", 17 * content_scale);
    add_text_font("fonts/bold", 24 * content_scale);
    add_font("fonts/mono", 17 * content_scale);
    add_font("fonts/bold", 48, poster_glyphs.data());
    add_font("fonts/mono", 16 * content_scale, code_glyphs.data());
    io.FontGlobalScale = 1 / pixels_per_unit;

    const float scale = content_scale / pixels_per_unit;
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 8};
    style.FramePadding = {8, 2};
    style.ItemSpacing = {8, 4};
    style.ItemInnerSpacing = {4, 4};
    style.ScrollbarSize = 8;
    style.GrabMinSize = 2;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.PopupRounding = style.ScrollbarRounding = design_rounding;
    style.ScaleAllSizes(scale);
    style.WindowMinSize = {1, 1};    // Scaling down would round this to 0, and ImGui would abort.
    style.MouseCursorScale = scale;  // px() reads the unrounded scale from here.
    set_colours(style);
}

float px(float design_pixels) {
    return std::round(design_pixels * ImGui::GetStyle().MouseCursorScale);
}

float density() {
    return ImGui::GetIO().DisplayFramebufferScale.x;
}

ImVec2 in_units(double x, double y) {
    return {static_cast<float>(x) / density(), static_cast<float>(y) / density()};
}

}  // namespace cleave::ui
