#include "gui/panel_layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/instruments/instruments.hpp"
#include "gui/panels/panels.hpp"
#include "gui/race_captions.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float narrowest_sidebar = 260, widest_sidebar = 720, footer_height = 64, inspector_width = 256,
                timeline_height = 32, lowest_drawer = 120;
constexpr ImGuiWindowFlags unscrolled = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void rule() {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void sidebar(const State& state, Layout& layout, ImVec2 size, Actions& actions) {
    const Pane pane("sidebar", {0, 0}, size, ImGuiWindowFlags_NoBackground);
    pipeline_panel(state, layout, actions);
    rule();
    // The timings stay in view, and the parameters scroll. In a very low window, all of it does.
    const float below = timings_panel_height(state) + ImGui::GetFrameHeightWithSpacing() +
                        3 * ImGui::GetStyle().ItemSpacing.y + px(2);
    ImGui::BeginChild("parameters", {0, std::max(px(120), ImGui::GetContentRegionAvail().y - below)});
    chain_panel(state, layout, actions);
    ImGui::EndChild();
    edit_bar(state, layout, actions);
    ImGui::Separator();
    ImGui::Spacing();
    timings_panel(state);
}

/// A strip to drag, right of a pane or above it, and the line between them. Returns the mouse's place while
/// it is dragged.
std::optional<ImVec2> edge(const char* name, ImVec2 low, ImVec2 size) {
    const bool is_upright = size.y > size.x;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    const Pane pane(name, low, size, unscrolled | ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("drag", size);
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (lit) ImGui::SetMouseCursor(is_upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    const ImVec2 from = is_upright ? ImVec2{low.x - px(1), low.y} : ImVec2{low.x, low.y + size.y},
                 to = is_upright ? ImVec2{low.x, low.y + size.y} : ImVec2{low.x + size.x, from.y + px(1)};
    ImGui::GetBackgroundDrawList()->AddRectFilled(from, to, lit ? colour::accent : colour::border);
    const bool is_dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    return is_dragged ? std::optional(ImGui::GetMousePos()) : std::nullopt;
}

/// Takes the foot of the area, and returns how much.
float drawer(const State& state, Layout& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const float floor = low.y + size.y, width = std::max(px(8), size.x),
                height = std::max(1.0f, std::min(px(layout.drawer.height), size.y - px(96)));
    {
        const Pane pane("drawer", {low.x, floor - height}, {width, height},
                        unscrolled | ImGuiWindowFlags_NoBackground);
        instruments_drawer(state, layout, actions);
    }
    if (const auto mouse = edge("drawer's edge", {low.x, floor - height - px(6)}, {width, px(6)}))
        layout.drawer.height = std::max(lowest_drawer, (floor - mouse->y) * 100 / px(100));
    return height;
}

/// The controls, or a lesson's text. Returns the width that it takes.
float left_side(const State& state, Layout& layout, ImVec2 window, Actions& actions) {
    const bool is_reading = layout.lesson_shown && teaching_of(state.chain).lesson;
    float& wanted = is_reading ? layout.lesson_width : layout.sidebar_width;
    const float width = std::min(px(wanted), std::max(px(narrowest_sidebar), std::round(window.x / 2)));
    if (is_reading) {
        const Pane pane("lesson", {0, 0}, {width, window.y}, unscrolled | ImGuiWindowFlags_NoBackground);
        lesson_panel(state, layout, actions);
    } else {
        sidebar(state, layout, {width, window.y}, actions);
    }
    if (const auto mouse = edge("edge", {width, 0}, {px(6), std::max(px(8), window.y)}))
        wanted = std::clamp(mouse->x * 100 / px(100), narrowest_sidebar, widest_sidebar);
    return width;
}

/// A frame with a hill in it, and one line that names the next action.
void empty_state(const std::string& message, ImVec2 centre) {
    ImDrawList* canvas = ImGui::GetBackgroundDrawList();
    const auto at = [&](float x, float y) { return ImVec2{centre.x + px(x), centre.y + px(y)}; };
    canvas->AddRect(at(-28, -52), at(28, -12), colour::host, px(5), 0, px(2));
    canvas->AddTriangleFilled(at(-20, -19), at(-6, -38), at(8, -19), colour::host);
    canvas->AddCircleFilled(at(13, -39), px(5), colour::host);
    canvas->AddText({std::round(centre.x - text_width(message) / 2), std::round(centre.y)}, colour::dim,
                    message.c_str());
}

void overlays(const State& state, Layout& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const ImVec2 centre{low.x + size.x / 2, low.y + size.y / 2}, inner{low.x + px(12), low.y + px(12)};
    const float width = std::max(px(40), size.x - px(24)), dialog = std::min(width, px(420));
    if (!state.empty.empty()) empty_state(state.empty, centre);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().PopupRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    float top = inner.y;
    if (state.message) {
        ImGui::SetNextWindowSizeConstraints({0, 0}, {size.x, size.y / 2});
        const Pane pane("banner", inner, {width, 0});
        banner(*state.message, actions);
        top += ImGui::GetWindowHeight() + px(8);
    }
    if (layout.is_asking()) {
        const Pane pane(layout.save_path     ? "save"
                        : layout.export_form ? "export"
                                             : "figures",
                        {centre.x - dialog / 2, std::max(top, centre.y - px(60))}, {dialog, 0});
        if (layout.save_path)
            save_panel(layout, actions);
        else
            layout.export_form ? export_panel(state, layout, actions) : figures_panel(layout, actions);
    } else if (layout.help_shown) {
        const ImVec2 window = ImGui::GetIO().DisplaySize;
        const int columns = window.x >= px(2 * 420) ? 2 : 1;
        const float all = std::min(window.x, px(420) * static_cast<float>(columns));
        ImGui::SetNextWindowSizeConstraints({0, 0}, {window.x, std::max(px(40), window.y - top - px(12))});
        const Pane pane("help", {std::max(0.0f, std::min(centre.x - all / 2, window.x - all - px(12))), top},
                        {all, 0});
        if (ImGui::IsWindowAppearing()) ImGui::SetWindowFocus();
        help_panel(columns);
    } else if (layout.source_shown) {
        const Pane pane("source", {inner.x, top}, {width, std::max(px(40), low.y + size.y - top - px(12))});
        source_panel(state, layout);
    }
    ImGui::PopStyleVar(2);
}

Rect in_pixels(ImVec2 low, ImVec2 size) {
    const auto pixels = [&](float units) { return static_cast<int>(std::lround(units * density())); };
    return {pixels(low.x), pixels(low.y), {std::max(1, pixels(size.x)), std::max(1, pixels(size.y))}};
}

Rect own_part(const State& state, Rect ground) {
    return state.race ? half_of(ground, false) : ground;
}

Pointing picture_pane(const State& state, Layout& layout, ViewSettings& look, ImVec2 low, ImVec2 size) {
    const Pane pane("picture", low, {std::max(1.0f, size.x), std::max(1.0f, size.y)},
                    unscrolled | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus);
    return picture_panel(state, layout, look, own_part(state, in_pixels(low, size)));
}

}  // namespace

PanelLayout::PanelLayout(int text_size, std::optional<Instrument> instrument)
    : layout_{
          .text_size = text_size,
          .drawer = {.shown = instrument.has_value(), .instrument = instrument.value_or(Instrument::Cuts)}} {}

bool PanelLayout::set_scale(float content_scale, float pixels_per_unit) {
    content_scale *= static_cast<float>(layout_.text_size) / 100;
    // The ratio of two whole sizes wavers as a window is resized at a fractional scale.
    if (content_scale == content_scale_ && std::abs(pixels_per_unit - pixels_per_unit_) < 0.02f) return false;
    content_scale_ = content_scale;
    pixels_per_unit_ = pixels_per_unit;
    apply_theme(content_scale, pixels_per_unit);
    return true;
}

PanelLayout::Outcome PanelLayout::frame(const State& state, const Strings& keys) {
    Outcome outcome{.look = state.look};
    ViewSettings& look = outcome.look;
    if (const auto before = std::exchange(before_peek_, std::nullopt)) {
        look.comparison = before->comparison;
        look.wipe = before->wipe;
    }
    for (const std::string& key : keys) handle_key(key, state, layout_, look, outcome.actions);

    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImVec2 low{0, 0}, size = window;
    if (layout_.panels_shown) {
        low.x = left_side(state, layout_, window, outcome.actions);
        size = {window.x - low.x, window.y - px(footer_height)};
    }
    const float footer_top = size.y;
    if (layout_.panels_shown && layout_.drawer.shown) {
        size.y -= drawer(state, layout_, low, size, outcome.actions);
        outcome.open_instrument = {layout_.drawer.instrument, layout_.drawer.pixel};
    }
    outcome.query.histogram = layout_.panels_shown && layout_.inspector_shown;
    if (outcome.query.histogram) {
        size.x = std::max(1.0f, size.x - px(inspector_width));
        const Pane pane("inspector", {low.x + size.x, 0}, {px(inspector_width), size.y},
                        ImGuiWindowFlags_NoBackground);
        inspector_panel(state, layout_, look, outcome.actions);
    }
    if (layout_.panels_shown && state.position) {
        size.y -= px(timeline_height);
        const Pane pane("timeline", {low.x, size.y}, {std::max(1.0f, size.x), px(timeline_height)},
                        unscrolled);
        seek_bar(*state.position, outcome.actions);
    }
    const Pointing pointing = picture_pane(state, layout_, look, low, size);
    if (layout_.panels_shown) {
        const Pane pane("footer", {low.x, footer_top}, {std::max(1.0f, window.x - low.x), px(footer_height)},
                        unscrolled | ImGuiWindowFlags_NoBackground);
        stage_strip(state, layout_, outcome.actions);
        ImGui::SetCursorPos({ImGui::GetStyle().WindowPadding.x, px(40)});
        status_line(state, layout_, pointing.pixel, outcome.actions);
    }
    overlays(state, layout_, low, size, outcome.actions);

    if (const ImGuiIO& io = ImGui::GetIO();
        pointing.pixel && io.KeyShift && !io.KeyCtrl && !io.WantTextInput) {
        before_peek_ = look;
        look.comparison = ViewSettings::Comparison::Wipe;
        look.wipe = 1;
    }
    const bool has_other = look.against.empty() ? static_cast<bool>(look.snapshot)
                                                : find_name(state.stages, look.against).has_value();
    if (look.comparison != ViewSettings::Comparison::None && !has_other && !state.stages.empty())
        look.against = state.stages[0];
    outcome.ground = in_pixels(low, size);
    outcome.picture_area = own_part(state, outcome.ground);
    if (state.race) race_captions(*state.race, outcome.ground);
    outcome.pointer = pointing.pointer;
    outcome.query.area = pointing.wanted;
    outcome.in_gesture = ImGui::IsAnyItemActive();
    return outcome;
}

std::uint32_t PanelLayout::panel_colour() {
    return colour::panel;
}

Rect PanelLayout::place(Size picture, Rect area, bool fills) {
    layout_.viewport.aim_at(picture, area, fills);
    return layout_.viewport.place();
}

}  // namespace cleave::ui
