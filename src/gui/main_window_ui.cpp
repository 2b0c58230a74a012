#include "gui/main_window_ui.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "gui/code/code.hpp"
#include "gui/explore/explore.hpp"
#include "gui/instruments/instruments.hpp"
#include "gui/keyboard_focus.hpp"
#include "gui/panels/panels.hpp"
#include "gui/race_captions.hpp"
#include "gui/shortcuts.hpp"
#include "gui/start/start.hpp"
#include "gui/widgets/probe_chart.hpp"
#include "gui/widgets/widgets.hpp"
#include "lessons/lesson.hpp"

namespace cleave::ui {
namespace {

constexpr float min_sidebar_width = 260, max_sidebar_width = 720, footer_height = 64, inspector_width = 256,
                seek_bar_height = 32, min_drawer_height = 120, min_code_width = 300, min_code_height = 220,
                min_picture_width = 200;
constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void separator() {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void sidebar(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const Pane pane("sidebar", low, size, ImGuiWindowFlags_NoBackground);
    pipeline_panel(content, layout, actions);
    separator();
    // The timings stay in view while the parameters scroll. In a very short window, the whole sidebar
    // scrolls.
    const float below = timings_panel_height(content) + ImGui::GetFrameHeightWithSpacing() +
                        3 * ImGui::GetStyle().ItemSpacing.y + px(2);
    begin_scrolling_part("parameters", {0, std::max(px(120), ImGui::GetContentRegionAvail().y - below)});
    probe_charts(content.probe_history);
    chain_panel(content, layout, actions);
    ImGui::EndChild();
    edit_bar(content, layout, actions);
    ImGui::Separator();
    ImGui::Spacing();
    timings_panel(content);
}

/// Draws the border to the right of a pane or above it, with a strip that the user can drag. Returns the
/// mouse's position while the strip is dragged.
std::optional<ImVec2> splitter(const char* name, ImVec2 low, ImVec2 size) {
    const bool is_vertical = size.y > size.x;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    const Pane pane(name, low, size, no_scrolling | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("drag", size);
    const bool is_highlighted = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (is_highlighted)
        ImGui::SetMouseCursor(is_vertical ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    const ImVec2 from = is_vertical ? ImVec2{low.x - px(1), low.y} : ImVec2{low.x, low.y + size.y},
                 to = is_vertical ? ImVec2{low.x, low.y + size.y} : ImVec2{low.x + size.x, from.y + px(1)};
    ImGui::GetBackgroundDrawList()->AddRectFilled(from, to, is_highlighted ? colour::accent : colour::border);
    const bool is_dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    return is_dragged ? std::optional(ImGui::GetMousePos()) : std::nullopt;
}

/// Draws the open drawer at the bottom of the area. Returns its height.
float drawer(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size, UiResult& result) {
    float& wanted = layout.drawer.shows(Instrument::Warp) ? layout.warps.drawer_height
                    : layout.drawer.shown                 ? layout.drawer.height
                                                          : layout.explore.height;
    const float bottom = low.y + size.y, width = std::max(px(8), size.x),
                height = std::max(
                    1.0f, std::min(px(wanted), size.y - px(layout.code.shown ? min_code_height : 96)));
    {
        const Pane pane("drawer", {low.x, bottom - height}, {width, height},
                        no_scrolling | ImGuiWindowFlags_NoBackground);
        if (layout.drawer.shown)
            instruments_drawer(content, layout, result.actions);
        else
            explore_drawer(content, layout, result.view_settings, result.actions);
    }
    if (const auto mouse = splitter("drawer's edge", {low.x, bottom - height - px(6)}, {width, px(6)}))
        wanted = std::max(min_drawer_height, (bottom - mouse->y) * 100 / px(100));
    return height;
}

/// Draws the numbers at the bottom of the area, and returns their height. A small array needs little room as
/// a picture.
float numbers_pane(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size) {
    const float share = content.plan->size.area() <= max_small_array ? 0.8f : 0.54f,
                height = std::max(1.0f, std::round(share * size.y));
    const Pane pane(
        "numbers", {low.x, low.y + size.y - height}, {std::max(1.0f, size.x), height},
        ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoNav);
    numbers_panel(content, layout);
    return height;
}

/// Draws the sidebar, or a lesson's text in its place. Returns the width that it takes.
float left_pane(const PanelContent& content, LayoutState& layout, float top, ImVec2 window,
                Actions& actions) {
    const bool shows_lesson = layout.lesson_shown && lesson_info_of(content.chain).lesson;
    float& wanted = shows_lesson ? layout.lesson_width : layout.sidebar_width;
    // Beside the editor, the sidebar gives up what the picture needs. A narrow window has no room for both.
    if (layout.code.shown && window.x < px(min_sidebar_width + min_code_width + min_picture_width)) return 0;
    const float most = layout.code.shown ? window.x - px(layout.code.width + 2 * min_picture_width)
                                         : std::round(window.x / 2);
    const ImVec2 size{std::min(px(wanted), std::max(px(min_sidebar_width), most)),
                      std::max(px(8), window.y - top)};
    if (shows_lesson) {
        const Pane pane("lesson", {0, top}, size, no_scrolling | ImGuiWindowFlags_NoBackground);
        lesson_panel(content, layout, actions);
    } else {
        sidebar(content, layout, {0, top}, size, actions);
    }
    if (const auto mouse = splitter("edge", {size.x, top}, {px(6), size.y}))
        wanted = std::clamp(mouse->x * 100 / px(100), min_sidebar_width, max_sidebar_width);
    return size.x;
}

/// Draws the editor at the left of the area. Returns its width.
float editor(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const float most = size.x - px(min_picture_width + (layout.inspector_shown ? inspector_width : 0)),
                width = std::min({px(layout.code.width), std::max(px(min_code_width), most), size.x - 1});
    code_panes(content, layout, low, {width - px(1), std::max(px(8), size.y)}, actions);
    if (const auto mouse =
            splitter("editor's edge", {low.x + width, low.y}, {px(6), std::max(px(8), size.y)}))
        layout.code.width = std::max(min_code_width, (mouse->x - low.x) * 100 / px(100));
    return width;
}

/// Draws a picture icon, and a line that tells the user what to do next.
void empty_state(const std::string& message, ImVec2 centre) {
    ImDrawList* canvas = ImGui::GetBackgroundDrawList();
    const auto at = [&](float x, float y) { return ImVec2{centre.x + px(x), centre.y + px(y)}; };
    canvas->AddRect(at(-28, -52), at(28, -12), colour::host, px(5), 0, px(2));
    canvas->AddTriangleFilled(at(-20, -19), at(-6, -38), at(8, -19), colour::host);
    canvas->AddCircleFilled(at(13, -39), px(5), colour::host);
    canvas->AddText({std::round(centre.x - text_width(message) / 2), std::round(centre.y)}, colour::dim,
                    message.c_str());
}

void overlays(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const ImVec2 centre{low.x + size.x / 2, low.y + size.y / 2}, inner{low.x + px(12), low.y + px(12)},
        window = ImGui::GetIO().DisplaySize;
    const float width = std::max(px(40), size.x - px(24)), dialog = std::min(window.x - px(24), px(420));
    if (!content.placeholder.empty()) empty_state(shortened(content.placeholder, width), centre);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().PopupRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    float top = inner.y;
    if (content.message) {
        ImGui::SetNextWindowSizeConstraints({0, 0}, {size.x, size.y / 2});
        const Pane pane("banner", inner, {width, 0});
        banner(*content.message, actions);
        top += ImGui::GetWindowHeight() + px(8);
    }
    if (layout.has_open_dialog()) {
        const float left = std::min(centre.x - dialog / 2, window.x - dialog - px(12));
        const Pane pane("dialog", {left, std::max(top, centre.y - px(60))}, {dialog, 0});
        if (layout.save_path)
            save_panel(layout, actions);
        else if (layout.code_form)
            save_code_panel(layout, actions);
        else if (layout.checkpoint_path)
            checkpoint_panel(layout, actions);
        else if (layout.export_form)
            export_panel(content, layout, actions);
        else
            save_measurements_panel(layout, actions);
    } else if (layout.help_shown) {
        const int columns = std::clamp(static_cast<int>(window.x / px(420)), 1, 3);
        const float all = std::min(window.x, px(420) * static_cast<float>(columns));
        ImGui::SetNextWindowSizeConstraints({0, 0}, {window.x, std::max(px(40), window.y - top - px(12))});
        const Pane pane("help", {std::max(0.0f, std::min(centre.x - all / 2, window.x - all - px(12))), top},
                        {all, 0});
        if (ImGui::IsWindowAppearing()) ImGui::SetWindowFocus();
        help_panel(columns);
    } else if (layout.source_shown) {
        const Pane pane("source", {inner.x, top}, {width, std::max(px(40), low.y + size.y - top - px(12))});
        source_panel(content, layout);
    }
    ImGui::PopStyleVar(2);
}

Rect in_pixels(ImVec2 low, ImVec2 size) {
    const auto pixels = [&](float units) { return static_cast<int>(std::lround(units * density())); };
    return {pixels(low.x), pixels(low.y), {std::max(1, pixels(size.x)), std::max(1, pixels(size.y))}};
}

Rect active_picture_area(const PanelContent& content, Rect free_area) {
    return content.race ? half_of(free_area, false) : free_area;
}

PictureHover picture_pane(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                          ImVec2 low, ImVec2 size) {
    const Pane pane("picture", low, {std::max(1.0f, size.x), std::max(1.0f, size.y)},
                    no_scrolling | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                        ImGuiWindowFlags_NoNav);
    return picture_panel(content, layout, view_settings, active_picture_area(content, in_pixels(low, size)));
}

}  // namespace

MainWindowUi::MainWindowUi(int text_size, std::optional<Instrument> instrument)
    : layout_{
          .text_size = text_size,
          .drawer = {.shown = instrument.has_value(), .instrument = instrument.value_or(Instrument::Cuts)}} {}

bool MainWindowUi::set_scale(float content_scale, float pixels_per_unit) {
    content_scale *= static_cast<float>(layout_.text_size) / 100;
    // `pixels_per_unit` is a ratio of two whole sizes, so it varies slightly while a window is resized at a
    // fractional scale.
    if (content_scale == content_scale_ && std::abs(pixels_per_unit - pixels_per_unit_) < 0.02f) return false;
    content_scale_ = content_scale;
    pixels_per_unit_ = pixels_per_unit;
    apply_theme(content_scale, pixels_per_unit);
    return true;
}

/// A short window has no room for both the editor and a drawer, so the one that opens closes the other.
void MainWindowUi::share_height(float height) {
    const auto has_drawer = [this] { return layout_.drawer.shown || layout_.explore.shown; };
    if (layout_.code.shown && has_drawer() && height < px(min_code_height + 1.5f * min_drawer_height)) {
        if (had_drawer_)
            layout_.drawer.shown = layout_.explore.shown = false;
        else
            layout_.code.shown = false;
    }
    had_drawer_ = has_drawer();
}

UiResult MainWindowUi::frame(const PanelContent& content, const Keys& keys) {
    UiResult result{.view_settings = content.view_settings};
    ViewSettings& view_settings = result.view_settings;
    if (const auto before = std::exchange(before_peek_, std::nullopt)) {
        view_settings.comparison = before->comparison;
        view_settings.wipe = before->wipe;
    }
    layout_.warps.begin_frame(content.pipeline);
    follow_code_request(content, layout_);
    if (const auto key = std::exchange(from_menu_, std::nullopt))
        handle_key(*key, content, layout_, view_settings, result.actions);
    for (const Key& key : keys) handle_key(key, content, layout_, view_settings, result.actions);

    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImVec2 low{0, 0}, size = window;
    if (layout_.panels_shown) {
        low.y = px(menu_bar_height);
        share_height(window.y - low.y - px(footer_height));
        low.x = left_pane(content, layout_, low.y, window, result.actions);
        size = {window.x - low.x, window.y - low.y - px(footer_height)};
    }
    const ImVec2 footer{low.x, low.y + size.y};
    if (layout_.drawer.shown) layout_.explore.shown = false;
    if (layout_.panels_shown && (layout_.drawer.shown || layout_.explore.shown)) {
        size.y -= drawer(content, layout_, low, size, result);
        if (layout_.drawer.shown) result.open_instrument = {layout_.drawer.instrument, layout_.drawer.pixel};
        if (layout_.explore.shown) result.explore = &layout_.explore;
    }
    if (layout_.panels_shown && layout_.code.shown) {
        const float width = editor(content, layout_, low, size, result.actions);
        low.x += width;
        size.x -= width;
    }
    layout_.code.pointed.reset();
    result.query.histogram = layout_.panels_shown && layout_.inspector_shown;
    if (result.query.histogram) {
        size.x = std::max(1.0f, size.x - px(inspector_width));
        const Pane pane("inspector", {low.x + size.x, low.y}, {px(inspector_width), size.y},
                        ImGuiWindowFlags_NoBackground);
        inspector_panel(content, layout_, view_settings, result.actions);
    }
    if (layout_.panels_shown && content.position) {
        size.y -= px(seek_bar_height);
        const Pane pane("timeline", {low.x, low.y + size.y}, {std::max(1.0f, size.x), px(seek_bar_height)},
                        no_scrolling);
        seek_bar(*content.position, result.actions);
    }
    const ImVec2 overlay_size = size;
    result.query.arrays = layout_.panels_shown && shows_numbers(content, layout_);
    if (result.query.arrays) size.y -= numbers_pane(content, layout_, low, size);
    const PictureHover hover = picture_pane(content, layout_, view_settings, low, size);
    if (layout_.panels_shown) {
        const Pane pane("footer", footer, {std::max(1.0f, window.x - footer.x), px(footer_height)},
                        no_scrolling | ImGuiWindowFlags_NoBackground);
        stage_strip(content, layout_, result.actions);
        ImGui::SetCursorPos({ImGui::GetStyle().WindowPadding.x, px(40)});
        status_line(content, layout_, hover.pixel, result.actions);
    }
    overlays(content, layout_, low, overlay_size, result.actions);
    if (layout_.panels_shown) from_menu_ = menu_bar(content, layout_, result.actions);
    if (layout_.open_dialog) open_dialog(content, layout_, result.actions);
    if (layout_.new_dialog) result.gallery = new_dialog(content, layout_, result.actions);
    update_focus(layout_);
    result.code = code_query(content, layout_);
    result.model = layout_.warps.query;
    result.model.wants_counts = result.model.wants_counts || result.code.is_shown;
    result.is_typing = layout_.focus == Focus::Code || layout_.open_dialog || layout_.new_dialog;

    if (const ImGuiIO& io = ImGui::GetIO();
        hover.pixel && io.KeyShift && !io.KeyCtrl && !io.WantTextInput && !result.is_typing) {
        before_peek_ = view_settings;
        view_settings.comparison = ViewSettings::Comparison::Wipe;
        view_settings.wipe = 1;
    }
    const bool has_other = view_settings.against.empty()
                               ? static_cast<bool>(view_settings.snapshot)
                               : find_name(content.stages, view_settings.against).has_value();
    if (view_settings.comparison != ViewSettings::Comparison::None && !has_other && !content.stages.empty())
        view_settings.against = content.stages[0];
    result.free_area = in_pixels(low, size);
    result.picture_area = active_picture_area(content, result.free_area);
    if (content.race) race_captions(*content.race, result.free_area);
    result.pointer = hover.pointer;
    result.query.area = hover.wanted;
    result.is_dragging = ImGui::IsAnyItemActive();
    return result;
}

std::uint32_t MainWindowUi::panel_colour() {
    return colour::panel;
}

Rect MainWindowUi::place(Size picture, Rect area, bool fills) {
    layout_.viewport.set_picture(picture, area, fills);
    return layout_.viewport.place();
}

}  // namespace cleave::ui
