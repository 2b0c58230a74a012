#include <fmt/format.h>

#include <cmath>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

std::string label_of(const InnerPicture& picture, std::size_t bytes) {
    std::string label = fmt::format("{}: {}", picture.name, name_of(picture.placement));
    if (bytes > 0) label += ", " + format_bytes(static_cast<double>(bytes));
    return label + (std::isfinite(picture.repeats)
                        ? fmt::format(", {}× the work", format_figure(picture.repeats))
                        : ", computed for each read");
}

/// Returns the pictures that a launch reads back itself, and those that one pass of a stage stores for the
/// next, each with its label.
std::vector<std::pair<InnerPicture, std::string>> placed_pictures(const Plan& plan,
                                                                  std::span<const Launch> launches) {
    std::vector<std::pair<InnerPicture, std::string>> pictures;
    for (const Launch& launch : launches) {
        if (!launch.is_kernel() || !launch.kernel().code.is_generated() || launch.stages.empty()) continue;
        for (const InnerPicture& inner : launch.kernel().inner_pictures)
            pictures.emplace_back(inner, label_of(inner, inner.local_bytes));
        if (launch.written.empty() || launch.stages.back().find('/') == std::string::npos) continue;
        const InnerPicture stored{launch.stages.back(), Placement::Stored};
        pictures.emplace_back(stored, label_of(stored, plan.buffers[launch.written.back()].layout.bytes()));
    }
    return pictures;
}

std::string_view explanation_of(Placement placement) {
    switch (placement) {
        case Placement::Inline:
            return "Each read computes its pixel again. Click to keep it in local memory.";
        case Placement::Local:
            return "Each work-group keeps a few rows or a tile of it in this much local memory, and "
                   "repeats only the pixels that its neighbours need too. Click to store it.";
        default: return "It is written to a buffer, for a later launch to read. Click to inline it.";
    }
}

}  // namespace

void placement_row(const PanelContent& content, std::span<const Launch> launches, Actions& actions) {
    const Variant& variant = content.chain.variant(content.variant);
    bool is_first = true;
    for (const auto& [picture, label] : placed_pictures(*content.plan, launches)) {
        const ScopedId id(picture.name);
        if (!std::exchange(is_first, false)) same_line_if_fits(text_width(label) + px(16), px(4));
        if (chip(label, false)) {
            // What was asked for counts, so that a click gets past a placement that is impossible.
            const Placement now = variant.placement_of(picture.name).value_or(picture.placement);
            const auto next =
                static_cast<Placement>((static_cast<std::size_t>(now) + 1) % placement_names().size());
            actions.emplace_back(UseCustomVariant{with_placement(
                content.instrument_results.boundaries, content.chain, variant, picture.name, next)});
        }
        tooltip(explanation_of(picture.placement));
    }
}

}  // namespace cleave::ui
