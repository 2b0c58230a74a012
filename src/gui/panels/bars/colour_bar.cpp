#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <variant>

#include "gui/panels/panels.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

struct ColourMapping {
    std::string table;
    Range limits;
};

/// Returns the colour table and limits of the last stage that has a table and two limits.
std::optional<ColourMapping> mapping_of(const PanelContent& content) {
    for (std::size_t i = content.graph != nullptr ? content.graph->size() : 0; i-- > 0;) {
        const Node& node = (*content.graph)[i];
        if (!node.is_computed()) continue;
        const auto value_of = [&](Parameter::Type type) {
            const auto& parameters = node.pass().parameters;
            const auto found = std::ranges::find(parameters, type, &Parameter::type);
            return found == parameters.end() ? nullptr : &node.values()[found - parameters.begin()];
        };
        const Value *table = value_of(Parameter::Type::Table), *low = value_of(Parameter::Type::RangeMin),
                    *high = value_of(Parameter::Type::RangeMax);
        if (table != nullptr && std::get_if<double>(low) != nullptr && std::get_if<double>(high) != nullptr)
            return ColourMapping{std::get<std::string>(*table),
                                 {std::get<double>(*low), std::get<double>(*high)}};
    }
    return std::nullopt;
}

/// Returns the smallest number, no less than `least`, that is 1, 2 or 5 times a power of ten.
double round_step(double least) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

}  // namespace

bool has_colour_bar(const PanelContent& content) {
    return mapping_of(content).has_value();
}

void colour_bar(const PanelContent& content) {
    const auto mapping = mapping_of(content);
    if (!mapping) return;
    const ScopedFont mono(FontFace::Mono);
    const ImVec2 corner = ImGui::GetWindowPos(), window_size = ImGui::GetWindowSize();
    const float width = std::min(px(480), window_size.x - px(48));
    const ImVec2 low{std::round(corner.x + (window_size.x - width) / 2), corner.y + window_size.y - px(60)},
        high{low.x + width, low.y + px(14)};
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled({low.x - px(12), low.y - px(12)}, {high.x + px(12), high.y + px(32)}, colour::panel,
                          px(5));
    draw_gradient(content.catalogue.table(mapping->table), low, high);

    const Range limits = mapping->limits;
    const double span = std::abs(limits.high - limits.low);
    const auto tick = [&](float x, float text_left, const std::string& label) {
        canvas->AddRectFilled({std::min(x, high.x - px(1)), high.y},
                              {std::min(x + px(1), high.x), high.y + px(5)}, colour::dim);
        canvas->AddText({std::round(text_left), high.y + px(7)}, colour::text, label.c_str());
    };
    const std::string first = number_text(limits.low, span), last = number_text(limits.high, span);
    tick(low.x, low.x, first);
    tick(high.x, high.x - text_width(last), last);

    const double step = round_step(span / 6), least = std::min(limits.low, limits.high);
    for (int i = 0; i <= 6 && span > 0; ++i) {
        const double value = (std::ceil(least / step) + i) * step + 0.0;
        const std::string label = number_text(value, span);
        const float x = std::round(low.x + width * static_cast<float>((value - limits.low) /
                                                                      (limits.high - limits.low))),
                    half = text_width(label) / 2;
        if (x - half > low.x + text_width(first) + px(8) && x + half < high.x - text_width(last) - px(8))
            tick(x, x - half, label);
    }
}

}  // namespace cleave::ui
