#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "compiler/analysis/tuning_limits.hpp"
#include "compiler/schedule/work_groups.hpp"
#include "gui/instruments/instruments.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float min_grid_spacing = 5;  // This is the smallest spacing of grid lines, in design pixels.
constexpr const char* per_pixel_shape = "gpu-generated";

std::vector<const Launch*> kernels_in(const Plan& plan) {
    std::vector<const Launch*> kernels;
    for (const Launch& launch : plan.launches)
        if (launch.is_kernel() && launch.is_timed() && !launch.stages.empty()) kernels.push_back(&launch);
    return kernels;
}

std::size_t chosen_index(const std::vector<const Launch*>& kernels, const DrawerState& drawer) {
    return std::min(drawer.launch.value_or(kernels.size()), kernels.size() - 1);
}

const HeatMap* heat_of(const PanelContent& content, const Launch& launch) {
    const auto& heat = content.instrument_results.heat;
    return heat && heat->stage == launch.stages.back() ? &*heat : nullptr;
}

const ColourTable& heat_colours(const PanelContent& content) {
    return content.catalogue.table(content.catalogue.defaults().heat);
}

/// Returns the colour scale's range, from the cheapest tile to the costliest. It spans at least a factor of
/// two, so that noise does not look like a pattern.
Range scale_of(const HeatMap& heat) {
    const auto [least, most] = std::ranges::minmax(heat.ms);
    return {least, std::max({most, 2 * least, 1e-6})};
}

std::string description(const Launch& launch) {
    const auto [across, down] = launch.kernel().items;
    if (!launch.kernel().group_size)
        return fmt::format("{}×{} work-items, in groups that the driver chooses and does not reveal.", across,
                           down);
    const auto [width, height] = *launch.kernel().group_size;
    const auto& tile = launch.kernel().grouping.tile;
    return fmt::format("{}×{} groups of {}×{} work-items. {}", across / width, down / height, width, height,
                       tile ? fmt::format("Each makes {}×{} pixels.", tile->width, tile->height)
                            : "Only the kernel knows which pixels each makes.");
}

UseCustomVariant in_shape(Variant variant, const std::string& shape) {
    variant.shape = shape;
    variant.group_sizes.clear();  // The sizes were chosen for the old shape's kernels.
    return {variant};
}

/// Returns why the user cannot change the launch's work-group size, or an empty string if they can. A choice
/// is saved with the chain, so it must be safe for every picture size. The built-in kernels check their
/// bounds, so the lessons can show any size.
std::string why_size_is_fixed(const Graph& graph, const Launch& launch) {
    std::string reason = launch.kernel().grouping.fixed_because.value_or("");
    for (const Node& node : graph)
        if (reason.empty() && node.is_users_stage() && std::ranges::count(launch.stages, node.name) > 0)
            reason = reason_to_keep_groups(node);
    return reason;
}

void size_row(const PanelContent& content, const Launch& launch, Actions& actions) {
    const Variant& variant = content.chain.variant(content.variant);
    row_label("Size", "Work-items across and down a group");
    if (const std::string reason = why_size_is_fixed(*content.graph, launch); !reason.empty()) {
        ImGui::BeginGroup();
        wrapped_text("Fixed: " + reason, colour::dim);
        const Node& node = *std::ranges::find(*content.graph, launch.stages.back(), &Node::name);
        const bool is_generated = !node.pass().is_plain() && !launch.kernel().grouping.is_per_pixel &&
                                  variant.shape != per_pixel_shape;
        if (is_generated && chip("Give each pixel a work-item", false))
            actions.emplace_back(in_shape(variant, per_pixel_shape));
        return ImGui::EndGroup();
    }
    const bool is_default = with_group_size(variant, launch, std::nullopt).group_sizes == variant.group_sizes;
    ImGui::BeginGroup();
    if (chip("its own", is_default))
        actions.emplace_back(UseCustomVariant{with_group_size(variant, launch, std::nullopt)});
    for (const Extent& size : group_sizes_for(launch, content.instrument_results.max_group_size)) {
        const std::string label = fmt::format("{}×{}", size[0], size[1]);
        same_line_if_fits(text_width(label) + px(16), px(4));
        if (chip(label, !is_default && size == launch.kernel().group_size))
            actions.emplace_back(UseCustomVariant{with_group_size(variant, launch, size)});
    }
    ImGui::EndGroup();
}

void shape_row(const PanelContent& content, Actions& actions) {
    const Variant& variant = content.chain.variant(content.variant);
    const Strings& shapes = content.instrument_results.shapes;
    row_label("Shape", "The form of the kernels. In gpu-generated, each work-item makes one pixel.");
    ImGui::SetNextItemWidth(std::min(px(220), ImGui::GetContentRegionAvail().x));
    Strings labels = shapes;
    labels[0] = "the device's own";
    if (const auto picked = drop_down(labels, find_name(shapes, variant.shape).value_or(0)))
        actions.emplace_back(in_shape(variant, shapes[*picked]));
}

void heat_row(const PanelContent& content, const Launch& launch, Actions& actions) {
    const HeatMap* heat = heat_of(content, launch);
    row_label("Heat", "The kernel is run on one tile of the picture at a time, and each is timed");
    if (chip(content.instrument_results.busy == Instrument::Groups ? "Measuring…"
             : heat != nullptr                                     ? "Clear"
                                                                   : "Measure",
             false, px(96)))
        actions.emplace_back(Measure{Instrument::Groups, heat != nullptr ? "" : launch.stages.back()});
    ImGui::SameLine();
    if (show_instrument_error(content, Instrument::Groups)) return;
    if (heat == nullptr) return text("what each tile of the picture costs", colour::dim);
    const Range scale = scale_of(*heat);
    text(format_duration(scale.low));
    ImGui::SameLine();
    ImGui::Dummy({px(120), ImGui::GetFrameHeight()});
    draw_gradient(heat_colours(content), ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImGui::SameLine();
    text(format_duration(scale.high));
    const auto [least, most] = std::ranges::minmax(heat->ms);
    const std::string note =
        fmt::format("for {}×{} pixels{}{}", heat->tile.width, heat->tile.height,
                    most < 1.5 * least ? fmt::format(": even, within {:.0f}%", 100 * (most / least - 1)) : "",
                    heat->is_reshaped ? ", measured with a work-item for each" : "");
    same_line_if_fits(text_width(note), px(8));
    text(note, colour::dim);
}

void draw_heat(const PanelContent& content, const HeatMap& heat, Rect place) {
    const Projection at{place, heat.picture};
    const Range scale = scale_of(heat);
    const ColourTable& table = heat_colours(content);
    for (int i = 0; i < static_cast<int>(heat.ms.size()); ++i) {
        const int x = i % heat.tiles.width * heat.tile.width, y = i / heat.tiles.width * heat.tile.height;
        const double share = (heat.ms[i] - scale.low) / (scale.high - scale.low);
        ImGui::GetWindowDrawList()->AddRectFilled(
            at(x, y),
            at(std::min(x + heat.tile.width, heat.picture.width),
               std::min(y + heat.tile.height, heat.picture.height)),
            with_alpha(table.at(std::lround(share * static_cast<double>(table.size() - 1))),
                       static_cast<float>(0.55 + 0.37 * share)));
    }
}

/// Draws the borders of the work-groups, except for lines that would be too close together. Returns whether
/// all lines were drawn.
bool draw_grid(const Projection& at, Size tile, Rect area) {
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const ImVec2 low = at(0, 0), high = at(at.picture.width, at.picture.height),
                 first = at(tile.width, tile.height);
    const auto lines = [&](float from, float to, float step, float seen_from, float seen_to,
                           const auto& draw) {
        if (step < px(min_grid_spacing)) return false;
        for (auto i = static_cast<int>(std::max(0.0f, (seen_from - from) / step));; ++i) {
            const float place = std::round(from + static_cast<float>(i) * step);
            if (place > std::min(to, seen_to)) return true;
            draw(place, IM_COL32(255, 255, 255, 150));
            draw(place + 1, IM_COL32(0, 0, 0, 150));
        }
    };
    const ImVec2 seen_low = in_units(area.x, area.y),
                 seen_high = in_units(area.x + area.size.width, area.y + area.size.height);
    const bool has_columns =
        lines(low.x, high.x, first.x - low.x, seen_low.x, seen_high.x, [&](float x, ImU32 colour) {
            canvas->AddRectFilled({x, low.y}, {x + 1, high.y}, colour);
        });
    const bool has_rows =
        lines(low.y, high.y, first.y - low.y, seen_low.y, seen_high.y, [&](float y, ImU32 colour) {
            canvas->AddRectFilled({low.x, y}, {high.x, y + 1}, colour);
        });
    return has_columns && has_rows;
}

}  // namespace

void groups_tab(const PanelContent& content, DrawerState& drawer, Actions& actions) {
    const auto kernels = kernels_in(*content.plan);
    if (kernels.empty()) return text("No stage runs on the device.", colour::dim);
    const Launch& launch = *kernels[chosen_index(kernels, drawer)];
    row_label("Kernel", "Whose work-groups are drawn");
    ImGui::SetNextItemWidth(std::min(px(220), ImGui::GetContentRegionAvail().x));
    const Strings labels =
        strings_of(kernels, [](const Launch* kernel) { return KernelTimings{kernel->stages}.label(); });
    if (const auto picked = drop_down(labels, chosen_index(kernels, drawer))) drawer.launch = picked;
    if (const double ms = median_ms(content, launch); ms > 0) {
        ImGui::SameLine();
        bold(format_duration(ms));
    }
    {
        const ScopedId id("shape");
        shape_row(content, actions);
    }
    size_row(content, launch, actions);
    heat_row(content, launch, actions);
    ImGui::Spacing();
    wrapped_text(description(launch), colour::dim);
}

void draw_groups(const PanelContent& content, const LayoutState& layout, std::optional<Rect> hovered_pixel) {
    const auto kernels = kernels_in(*content.plan);
    if (kernels.empty()) return;
    const Launch& launch = *kernels[chosen_index(kernels, layout.drawer)];
    const Viewport& viewport = layout.viewport;
    if (const HeatMap* heat = heat_of(content, launch)) return draw_heat(content, *heat, viewport.place());
    if (!launch.kernel().grouping.tile) return;
    const Size tile = *launch.kernel().grouping.tile, picture = launch.kernel().grouping.picture,
               shown = content.plan->size;
    const Projection at{viewport.place(), picture};
    const ImVec2 corner = in_units(viewport.area().x, viewport.area().y);
    std::string words = draw_grid(at, tile, viewport.area()) ? "" : "Zoom in to see the whole grid";
    if (hovered_pixel) {
        const auto x = static_cast<int>((hovered_pixel->x + 0.5) * picture.width / shown.width) / tile.width,
                   y = static_cast<int>((hovered_pixel->y + 0.5) * picture.height / shown.height) /
                       tile.height;
        const ImVec2 low = at(1.0 * x * tile.width, 1.0 * y * tile.height),
                     high = at(std::min((x + 1) * tile.width, picture.width),
                               std::min((y + 1) * tile.height, picture.height));
        ImGui::GetWindowDrawList()->AddRect({low.x - 1, low.y - 1}, {high.x + 2, high.y + 2},
                                            colour::reference, 0, 0, px(2));
        words = fmt::format("Group {}, {}", x, y);
    }
    if (!words.empty()) tag(words, {corner.x + px(8), corner.y + px(8)});
}

}  // namespace cleave::ui
