#include "gui/instruments/instruments.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "gui/warps/warp_words.hpp"
#include "gui/warps/warps.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

struct Tab {
    Instrument instrument;
    std::string_view label, help;
};

constexpr auto tabs = std::to_array<Tab>({
    {Instrument::Cuts, "Cuts", "The launches, and the buffers between them. Cut or fuse any boundary."},
    {Instrument::Why, "Why slow", "What limits each kernel: memory, arithmetic or launches"},
    {Instrument::Timeline, "Timeline", "When each command of a frame was queued, submitted and run"},
    {Instrument::Groups, "Groups", "A kernel's work-groups, and what each part of the picture costs"},
    {Instrument::Footprint, "Footprint", "The pixels that one pixel was made from"},
    {Instrument::Race, "Race", "The variants, timed in turn"},
    {Instrument::Warp, "Warp", "Step through one warp on a model of a GPU: its lanes, sectors and banks"},
});

void tab_row(const PanelContent& content, LayoutState& layout, Actions& actions) {
    DrawerState& drawer = layout.drawer;
    const float margins = px(ImGui::GetContentRegionAvail().x < px(420) ? 10 : 16);
    for (const Tab& tab : tabs) {
        const float width = text_width(tab.label) + margins;
        if (&tab != tabs.data()) same_line_if_fits(width, px(4));
        if (chip(tab.label, drawer.instrument == tab.instrument, width)) drawer.instrument = tab.instrument;
        if (drawer.instrument != tab.instrument) tooltip(tab.help);
    }
    if (drawer.instrument == Instrument::Warp) {
        same_line_if_fits(text_width(model_label), px(24));
        ImGui::AlignTextToFramePadding();
        text(model_label, colour::warning);
        tooltip("cleave runs the kernel as a GPU would, in warps of 32. It counts, and never gives a time.");
    }
    const bool is_timeline = drawer.instrument == Instrument::Timeline;
    if (drawer.instrument != Instrument::Why && !is_timeline) return;
    same_line_if_fits(px(116), px(24));
    if (chip(content.instrument_results.busy == drawer.instrument ? "Measuring…" : "Measure again", false,
             px(116)))
        actions.emplace_back(Measure{drawer.instrument});
    if (!is_timeline || content.instrument_results.timeline.empty()) return;
    same_line_if_fits(px(92), px(4));
    if (chip("Save trace", false, px(92)))
        layout.measurements_form = {Instrument::Timeline, content.chain.name + "-trace.json"};
    tooltip("In Chrome's trace format, which ui.perfetto.dev opens");
}

}  // namespace

void instruments_drawer(const PanelContent& content, LayoutState& layout, Actions& actions) {
    DrawerState& drawer = layout.drawer;
    if (drawer.chain != content.pipeline)
        drawer = {drawer.shown, drawer.instrument, drawer.height, content.pipeline};
    const ImVec2 corner = ImGui::GetWindowPos();
    const float bottom = corner.y + ImGui::GetWindowHeight();
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, bottom - px(1)},
                                              {corner.x + ImGui::GetWindowWidth(), bottom}, colour::border);
    tab_row(content, layout, actions);
    ImGui::Spacing();

    const ScopedId id(tabs.at(static_cast<std::size_t>(drawer.instrument)).label);
    begin_scrolling_part("tab", {0, 0});
    // The model needs no picture, so it can show a kernel that has crashed.
    if (content.plan == nullptr && drawer.instrument != Instrument::Warp) {
        text("Nothing is running.", colour::dim);
    } else {
        switch (drawer.instrument) {
            case Instrument::Cuts: cuts_tab(content, layout, actions); break;
            case Instrument::Why: why_tab(content); break;
            case Instrument::Timeline: timeline_tab(content, drawer); break;
            case Instrument::Groups: groups_tab(content, drawer, actions); break;
            case Instrument::Footprint: footprint_tab(content, drawer); break;
            case Instrument::Race: race_tab(content, layout, actions); break;
            case Instrument::Warp: warp_tab(content, layout); break;
        }
    }
    ImGui::EndChild();
}

void draw_on_picture(const PanelContent& content, LayoutState& layout, std::optional<Rect> hovered_pixel) {
    DrawerState& drawer = layout.drawer;
    if (drawer.instrument == Instrument::Groups) draw_groups(content, layout, hovered_pixel);
    if (drawer.instrument != Instrument::Footprint) return;
    // A drag pans the picture, so it does not count as a click.
    const bool is_clicked = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                            ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < px(4) * px(4);
    if (is_clicked) drawer.is_pinned = hovered_pixel && !drawer.is_pinned;
    if (hovered_pixel && (is_clicked || !drawer.is_pinned)) drawer.pixel = hovered_pixel;
    draw_footprints(content, layout);
}

ImVec2 Projection::operator()(double x, double y) const {
    return in_units(place.x + x * place.size.width / picture.width,
                    place.y + y * place.size.height / picture.height);
}

namespace {

const KernelTimings* timings_of(const PanelContent& content, const Launch& launch) {
    const auto place = static_cast<std::size_t>(
        std::count_if(content.plan->launches.data(), &launch, std::mem_fn(&Launch::is_timed)));
    const auto& kernels = content.timings.kernels;
    const bool is_known =
        launch.is_timed() && place < kernels.size() && kernels[place].stages == launch.stages;
    return is_known ? &kernels[place] : nullptr;
}

}  // namespace

double median_ms(const PanelContent& content, const Launch& launch) {
    const KernelTimings* timings = timings_of(content, launch);
    return timings != nullptr ? timings->ms.summary().value_or(SampleSummary{}).median : 0;
}

int turns_of(const PanelContent& content, std::size_t launch) {
    const KernelTimings* timings = timings_of(content, content.plan->launches[launch]);
    const int most = content.plan->repeats_of(launch);
    return timings != nullptr && timings->launches > 0 ? std::min(most, timings->launches) : most;
}

bool show_instrument_error(const PanelContent& content, Instrument instrument) {
    const auto error = content.instrument_results.errors.find(instrument);
    if (error != content.instrument_results.errors.end()) wrapped_text(error->second, colour::warning);
    return error != content.instrument_results.errors.end();
}

}  // namespace cleave::ui
