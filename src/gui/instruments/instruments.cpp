#include "gui/instruments/instruments.hpp"

#include <algorithm>
#include <functional>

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
});

void tab_row(const State& state, Layout& layout, Actions& actions) {
    DrawerState& drawer = layout.drawer;
    const float margins = px(ImGui::GetContentRegionAvail().x < px(420) ? 10 : 16);
    for (const Tab& tab : tabs) {
        const float width = text_width(tab.label) + margins;
        if (&tab != tabs.data()) flow_on(width, px(4));
        if (chip(tab.label, drawer.instrument == tab.instrument, width)) drawer.instrument = tab.instrument;
        if (drawer.instrument != tab.instrument) tooltip(tab.help);
    }
    const bool is_timeline = drawer.instrument == Instrument::Timeline;
    if (drawer.instrument != Instrument::Why && !is_timeline) return;
    flow_on(px(116), px(24));
    if (chip(state.instrument_results.busy == drawer.instrument ? "Measuring…" : "Measure again", false,
             px(116)))
        actions.emplace_back(Measure{drawer.instrument});
    if (!is_timeline || state.instrument_results.timeline.empty()) return;
    flow_on(px(92), px(4));
    if (chip("Save trace", false, px(92)))
        layout.figures_form = {Instrument::Timeline, state.chain.name + "-trace.json"};
    tooltip("In Chrome's trace format, which ui.perfetto.dev opens");
}

}  // namespace

void instruments_drawer(const State& state, Layout& layout, Actions& actions) {
    DrawerState& drawer = layout.drawer;
    if (drawer.chain != state.pipeline)
        drawer = {drawer.shown, drawer.instrument, drawer.height, state.pipeline};
    const ImVec2 corner = ImGui::GetWindowPos();
    const float floor = corner.y + ImGui::GetWindowHeight();
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, floor - px(1)},
                                              {corner.x + ImGui::GetWindowWidth(), floor}, colour::border);
    tab_row(state, layout, actions);
    ImGui::Spacing();

    const UseId id(tabs.at(static_cast<std::size_t>(drawer.instrument)).label);
    ImGui::BeginChild("tab");
    if (state.plan == nullptr) {
        text("Nothing is running.", colour::dim);
    } else {
        switch (drawer.instrument) {
            case Instrument::Cuts: cuts_tab(state, layout, actions); break;
            case Instrument::Why: why_tab(state); break;
            case Instrument::Timeline: timeline_tab(state, drawer); break;
            case Instrument::Groups: groups_tab(state, drawer, actions); break;
            case Instrument::Footprint: footprint_tab(state, drawer); break;
            case Instrument::Race: race_tab(state, layout, actions); break;
        }
    }
    ImGui::EndChild();
}

void draw_on_picture(const State& state, Layout& layout, std::optional<Rect> pointed_at) {
    DrawerState& drawer = layout.drawer;
    if (drawer.instrument == Instrument::Groups) draw_groups(state, layout, pointed_at);
    if (drawer.instrument != Instrument::Footprint) return;
    // A drag pans the picture, and is no click.
    const bool is_clicked = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                            ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < px(4) * px(4);
    if (is_clicked) drawer.is_pinned = pointed_at && !drawer.is_pinned;
    if (pointed_at && (is_clicked || !drawer.is_pinned)) drawer.pixel = pointed_at;
    draw_footprints(state, layout);
}

ImVec2 Projection::operator()(double x, double y) const {
    return in_units(place.x + x * place.size.width / picture.width,
                    place.y + y * place.size.height / picture.height);
}

double median_ms(const State& state, const Launch& launch) {
    const auto place = static_cast<std::size_t>(
        std::count_if(state.plan->launches.data(), &launch, std::mem_fn(&Launch::is_timed)));
    const auto& kernels = state.timings.kernels;
    const bool is_known =
        launch.is_timed() && place < kernels.size() && kernels[place].stages == launch.stages;
    return is_known ? kernels[place].ms.summary().value_or(SampleSummary{}).median : 0;
}

bool show_fault(const State& state, Instrument instrument) {
    const auto fault = state.instrument_results.faults.find(instrument);
    if (fault != state.instrument_results.faults.end()) wrapped_text(fault->second, colour::warning);
    return fault != state.instrument_results.faults.end();
}

}  // namespace cleave::ui
