#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/tabs/tabs.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

using CellValues = std::vector<std::pair<ParameterAddress, Value>>;

constexpr int count_alone = 9, count_across = 5, count_down = 3;
constexpr float min_cell_width = 72;

std::string parameter_label(const ParameterAddress& address) {
    return address.stage_name + '.' + address.parameter;
}

Sweep new_sweep(const PanelContent& content, const ParameterAddress& address, int count) {
    const Value* running = find_value(*content.graph, address.stage_name, address.parameter);
    const double* number = running != nullptr ? std::get_if<double>(running) : nullptr;
    return usual_sweep(content.chain, address, count,
                       number != nullptr ? std::optional(*number) : std::nullopt);
}

/// Forgets parameters that are gone. The sheet starts with a parameter of the shown stage, or of the nearest
/// stage before it that has one.
void choose_parameters(const PanelContent& content, const std::vector<ParameterAddress>& all,
                       SheetState& sheet) {
    auto& [across, down] = sheet.sweeps;
    for (std::optional<Sweep>& sweep : sheet.sweeps)
        if (sweep && std::ranges::count(all, sweep->address) == 0) sweep.reset();
    if (!across) std::swap(across, down);
    if (across || all.empty()) return;
    std::string stage = all.front().stage_name;
    for (const StageUse& use : content.chain.stages) {
        if (std::ranges::count(all, use.name, &ParameterAddress::stage_name) > 0) stage = use.name;
        if (use.name == content.stage) break;
    }
    across = new_sweep(content, *std::ranges::find(all, stage, &ParameterAddress::stage_name), count_alone);
}

void range_row(const Parameter& parameter, Sweep& sweep) {
    const float gap = px(4), count_width = px(36),
                width = std::floor((ImGui::GetContentRegionAvail().x - count_width - 4 * gap -
                                    text_width("to") - text_width("in")) /
                                   2);
    const double span = std::max(std::abs(sweep.to - sweep.from), parameter.scalar.whole ? 30.0 : 1e-6);
    for (double* end : {&sweep.from, &sweep.to}) {
        const ScopedId id(end == &sweep.from ? "from" : "to");
        ImGui::SetNextItemWidth(width);
        *end = drag(*end, span, sweep.in_percent ? Range{0, 100} : parameter.limits(), parameter.scalar.whole)
                   .value_or(*end);
        tooltip(fmt::format("The {} value{}. Drag, or Ctrl+click to type.",
                            end == &sweep.from ? "first" : "last", sweep.in_percent ? ", in percent" : ""));
        ImGui::SameLine(0, gap);
        text(end == &sweep.from ? "to" : "in", colour::dim);
        ImGui::SameLine(0, gap);
    }
    ImGui::SetNextItemWidth(count_width);
    sweep.count = static_cast<int>(drag(sweep.count, 20, {2, max_sweep_count}, true).value_or(sweep.count));
    tooltip("How many values to try");
}

void sweep_rows(const PanelContent& content, const std::vector<ParameterAddress>& all, SheetState& sheet,
                bool is_down) {
    const ScopedId id(is_down ? "down" : "across");
    auto& [across, down] = sheet.sweeps;
    std::optional<Sweep>& sweep = is_down ? down : across;
    Strings labels = strings_of(
        all, [](const ParameterAddress& address) { return first_line(parameter_label(address), px(400)); });
    const std::size_t first = is_down ? 1 : 0;
    if (is_down) labels.insert(labels.begin(), "nothing");
    const std::size_t chosen = sweep ? std::ranges::find(all, sweep->address) - all.begin() + first : 0;
    row_label(is_down ? "Down" : "Across", sweep ? parameter_label(sweep->address) + ": " +
                                                       content.chain.parameter_at(sweep->address).about
                                                 : "A second parameter, which changes from row to row");
    if (const auto picked = drop_down(labels, chosen); picked && *picked != chosen) {
        const bool had_two = down.has_value();
        if (*picked < first)
            down.reset();
        else
            sweep = new_sweep(content, all[*picked - first], sweep ? sweep->count : count_down);
        if (down && down->address == across->address) down.reset();
        if (had_two != down.has_value()) across->count = down ? count_across : count_alone;
    }
    if (sweep && content.chain.parameter_at(sweep->address).choices.empty())
        range_row(content.chain.parameter_at(sweep->address), *sweep);
}

/// A SheetGrid is the arrangement of the pictures.
struct SheetGrid {
    std::size_t columns;
    ImVec2 cell;
};

/// Returns the largest pictures that fit in that many columns and rows. `extra` is the space around each.
SheetGrid grid_of(std::size_t columns, std::size_t rows, ImVec2 space, ImVec2 extra, float aspect) {
    const float width = std::min(space.x / static_cast<float>(columns) - extra.x,
                                 (space.y / static_cast<float>(rows) - extra.y) * aspect);
    const float least = std::floor(std::clamp(width, px(min_cell_width) * std::min(1.0f, aspect), px(480)));
    return {columns, {least, std::floor(least / aspect)}};
}

void sheet_cell(const PanelContent& content, ExploreState& state, ThumbnailWish wish,
                const CellValues& values, ImVec2 low, ImVec2 size, Actions& actions) {
    std::string help;
    for (const auto& [address, value] : values)
        help += fmt::format("{} = {}\n", parameter_label(address), to_text(value));
    wish.key += help;
    wish.values = values;
    const ScopedId id(help);
    ImGui::SetCursorScreenPos(low);
    if (blank_button("cell", size))
        for (const auto& [address, value] : values)
            actions.emplace_back(edit::Set{address.stage_name, address.parameter, value});
    const ImVec2 high = ImGui::GetItemRectMax();
    const std::string error = wished_thumbnail(content, state, std::move(wish), low, high);
    const auto is_current = [&](const auto& setting) {
        return *content.chain.value_at(setting.first) == setting.second;
    };
    choice_border(low, high, std::ranges::all_of(values, is_current), ImGui::IsItemHovered());
    tooltip(trimmed(help + error));
}

void value_label(const Value& value, ImVec2 low, float width) {
    const std::string label = first_line(to_text(value), width);
    draw_text({low.x + (width - text_width(label)) / 2, low.y}, label, colour::dim);
}

/// Returns what the wishes of all the cells have in common.
ThumbnailWish sheet_wish(const PanelContent& content, const ExploreState& state, const Viewport& viewport) {
    ThumbnailWish wish{.stage = content.stage,
                       .steps_ahead = content.chain.is_simulation() ? state.steps_ahead : 0};
    wish.key = fmt::format("sheet {} {}\n", wish.steps_ahead, wish.stage);
    if (!state.sheet.shows_detail) return wish;
    const Rect seen = viewport.pixels_in(viewport.area()).value_or(Rect{0, 0, content.plan->size});
    wish.detail = PicturePoint::centre_of({seen.x + seen.size.width / 2, seen.y + seen.size.height / 2},
                                          content.plan->size);
    wish.key += fmt::format("{} {}\n", wish.detail->x, wish.detail->y);
    return wish;
}

void sheet_pictures(const PanelContent& content, ExploreState& state, const Viewport& viewport,
                    Actions& actions) {
    const auto& [across, down] = state.sheet.sweeps;
    const std::vector<Value> xs = values_of(*across, content.chain),
                             ys = down ? values_of(*down, content.chain) : std::vector<Value>{};
    const Size size = content.plan->size;
    const float aspect =
        state.sheet.shows_detail
            ? 16.0f / 9
            : std::clamp(static_cast<float>(size.width) / static_cast<float>(size.height), 0.75f, 2.5f);
    const float gap = px(6), line = ImGui::GetTextLineHeight() + px(2), margin = px(2);
    float left = 0;
    for (const Value& value : ys) left = std::max(left, std::min(px(80), text_width(to_text(value))) + px(8));
    // The size is the window's, so that a scroll bar cannot change it.
    const ImVec2 space{ImGui::GetWindowWidth() - left - px(8),
                       ImGui::GetWindowHeight() - margin - (down ? line : 0)},
        extra{gap, down ? gap : line + px(2)};
    SheetGrid grid = grid_of(down ? xs.size() : 1, down ? ys.size() : xs.size(), space, extra, aspect);
    for (std::size_t columns = 2; !down && columns <= xs.size(); ++columns)
        if (const SheetGrid other =
                grid_of(columns, (xs.size() + columns - 1) / columns, space, extra, aspect);
            other.cell.x >= grid.cell.x && static_cast<float>(columns) * (other.cell.x + gap) <= space.x + 1)
            grid = other;

    const ThumbnailWish wish = sheet_wish(content, state, viewport);
    const Region cells("cells", {}, ImGuiWindowFlags_HorizontalScrollbar);
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    for (std::size_t i = 0; i < xs.size() * std::max<std::size_t>(1, ys.size()); ++i) {
        const std::size_t column = i % grid.columns, row = i / grid.columns;
        const ImVec2 low{
            origin.x + margin + left + static_cast<float>(column) * (grid.cell.x + extra.x),
            origin.y + (down ? line : margin) + static_cast<float>(row) * (grid.cell.y + extra.y)};
        CellValues values{{across->address, xs[i % xs.size()]}};
        if (down) values.emplace_back(down->address, ys[row]);
        sheet_cell(content, state, wish, values, low, grid.cell, actions);
        if (!down) {
            value_label(xs[i], {low.x, low.y + grid.cell.y + px(1)}, grid.cell.x);
            ImGui::SetCursorScreenPos({low.x, low.y + grid.cell.y});
            ImGui::Dummy({1, line});
        }
        if (down && row == 0) value_label(xs[column], {low.x, origin.y}, grid.cell.x);
        if (down && column == 0)
            value_label(ys[row], {origin.x, low.y + (grid.cell.y - line) / 2}, left - px(4));
    }
}

}  // namespace

void sheet_tab(const PanelContent& content, ExploreState& state, const Viewport& viewport, Actions& actions) {
    const std::vector<ParameterAddress> all = sweepable_parameters(content.chain);
    choose_parameters(content, all, state.sheet);
    if (all.empty())
        return wrapped_text("This chain has no number or choice to vary. Add a stage that has one.",
                            colour::dim);
    const auto settings = [&] {
        sweep_rows(content, all, state.sheet, false);
        ImGui::Spacing();
        sweep_rows(content, all, state.sheet, true);
        ImGui::Spacing();
        row_label(
            "Show",
            "A detail is the middle of what the window shows, pixel for pixel. Zoom and pan to move it.");
        if (const auto picked = switcher({"whole", "detail"}, state.sheet.shows_detail ? 1 : 0))
            state.sheet.shows_detail = *picked == 1;
        steps_ahead_row(content, state);
    };
    settings_and_pictures(state.shows_settings, settings,
                          [&] { sheet_pictures(content, state, viewport, actions); });
}

}  // namespace cleave::ui
