#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "media/tiff/tiff_stack.hpp"

// tifffile describes an array as JSON: its shape, perhaps its axes, and whatever else its user gave.
namespace cleave {
namespace {

using ShapedJson = nlohmann::json;

bool is_within_depth(const ShapedJson& value, int levels) {
    if (!value.is_structured()) return true;
    return levels > 0 && std::all_of(value.begin(), value.end(), [&](const ShapedJson& inner) {
               return is_within_depth(inner, levels - 1);
           });
}

/// Removes the entry from `facts`. It is null if there is none.
ShapedJson take_fact(ShapedJson& facts, const char* key) {
    ShapedJson value = std::move(facts[key]);
    facts.erase(key);
    return value;
}

void take_shaped_facts(ShapedJson& facts, StackLayout& layout) {
    if (facts.contains("spacing") && facts["spacing"].is_number())
        layout.spacing = take_fact(facts, "spacing").get<double>();
    if (facts.contains("finterval") && facts["finterval"].is_number())
        layout.interval = take_fact(facts, "finterval").get<double>();
    if (facts.contains("unit") && facts["unit"].is_string())
        layout.spacing_unit = take_fact(facts, "unit").get<std::string>();
    const ShapedJson::json_pointer names("/Channel/Name");
    if (facts.contains(names) && facts[names].is_array() && facts[names].size() == layout.channels() &&
        std::all_of(facts[names].begin(), facts[names].end(), std::mem_fn(&ShapedJson::is_string)))
        layout.channel_names = take_fact(facts, "Channel")["Name"].get<Strings>();
    facts.erase("truncated");
    layout.other_facts = facts.dump();
}

/// They are left as they are unless the letters agree with the pages on which are Y and X.
void name_shaped_axes(const std::string& named, TiffStack& stack) {
    std::vector<Axis> axes = stack.layout.axes;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const char letter = named[i];
        const bool is_its_own = letter == 'Q' || std::ranges::count(named, letter) == 1;
        const bool may_differ = i == stack.sample_axis
                                    ? letter != 'Y' && letter != 'X'
                                    : !axes[i].is_in_picture() && !Axis{letter}.is_in_picture();
        if (letter < 'A' || letter > 'Z' || !is_its_own || (letter != axes[i].letter && !may_differ)) {
            stack.warning =
                fmt::format("its pages do not lie along the Y and X of its axes, so it is taken as {}",
                            letters_of(stack.layout.axes));
            return;
        }
        axes[i].letter = letter;
    }
    stack.layout.axes = axes;
    stack.layout.has_named_axes = true;
    if (stack.sample_axis) stack.layout.sample_letter = axes[*stack.sample_axis].letter;
}

}  // namespace

std::optional<TiffStack> read_shaped(std::string_view description, const FoundPages& pages) {
    constexpr int most_levels = 16;
    constexpr std::size_t most_dimensions = 32;
    ShapedJson facts = ShapedJson::parse(description, nullptr, false);
    if (!facts.is_object() || !facts.contains("shape")) return std::nullopt;
    if (!is_within_depth(facts, most_levels))
        throw Error("its description is over the limit of {} levels of nesting", most_levels);
    const ShapedJson shape = take_fact(facts, "shape");
    if (!shape.is_array() || shape.size() > most_dimensions) return std::nullopt;
    std::vector<Axis> axes;
    for (const ShapedJson& length : shape) {
        if (!length.is_number_unsigned() || length == 0) return std::nullopt;
        axes.push_back({'Q', length.get<std::size_t>()});
    }

    const std::vector<Axis> in_page = pages.form.axes();
    const auto ends_in_page = [&] {
        return axes.size() >= in_page.size() &&
               shape_of(std::span(axes).last(in_page.size())) == shape_of(in_page);
    };
    const bool ends_in_one =
        pages.form.samples == 1 && !ends_in_page() && !axes.empty() && axes.back().length == 1;
    if (ends_in_one) axes.pop_back();
    if (!ends_in_page()) return std::nullopt;
    axes.resize(axes.size() - in_page.size());
    std::size_t planes = 1;
    for (const Axis& axis : axes)
        planes = std::min(planes * std::min(axis.length, max_planes + 1), max_planes + 1);
    // Pages that were added one by one each describe only themselves.
    if (planes < pages.count) return std::nullopt;
    if (planes > pages.count && planes > pages.room) return TiffStack::plain(pages, planes);

    TiffStack stack(pages, StackLayout::Convention::Shaped, axes);
    if (ends_in_one) {
        stack.sample_axis = stack.layout.axes.size();
        stack.layout.axes.push_back({'S'});
    }
    const ShapedJson named = take_fact(facts, "axes");
    const std::string letters = named.is_string() ? named.get<std::string>() : "";
    std::vector<Axis>& all = stack.layout.axes;
    if (letters.size() == all.size()) {
        if (!stack.sample_axis && all.size() >= 3 && letters.find("YX") == all.size() - 3) {
            for (std::size_t i = 0; i < 3; ++i) all[all.size() - 3 + i].letter = "YXS"[i];
            stack.sample_axis = all.size() - 1;
            stack.has_rows_as_pages = true;
        }
        name_shaped_axes(letters, stack);
    }
    take_shaped_facts(facts, stack.layout);
    return stack;
}

std::string shaped_description(const WrittenStack& stack) {
    const StackLayout& layout = stack.layout;
    std::vector<Axis> axes = stack.over_pages(), in_page = stack.form.axes();
    if (layout.has_bands && stack.form.samples == 1) in_page.push_back({'S'});
    const bool is_free = std::ranges::count(axes, layout.sample_letter, &Axis::letter) == 0;
    for (Axis axis : in_page) {
        if (axis.letter == 'S' && layout.has_bands) axis.letter = 'C';
        if (axis.letter != 'Y' && axis.letter != 'X' && layout.sample_letter != 0 && is_free)
            axis.letter = layout.sample_letter;
        axes.push_back(axis);
    }

    // What else the input said may be of its pixels' size.
    const bool keeps_facts = layout.convention == StackLayout::Convention::Shaped &&
                             !layout.other_facts.empty() && stack.calibration.size == stack.form.size;
    ShapedJson facts = keeps_facts ? ShapedJson::parse(layout.other_facts) : ShapedJson::object();
    for (const Axis& axis : axes) facts["shape"].push_back(axis.length);
    if (layout.has_named_axes || layout.length_of('I') > 1) facts["axes"] = letters_of(axes);
    if (stack.calibration.has_unusual_unit()) facts["unit"] = stack.calibration.unit;
    if (!layout.spacing_unit.empty()) facts["unit"] = layout.spacing_unit;
    if (layout.spacing != 0) facts["spacing"] = layout.spacing;
    if (layout.interval != 0) facts["finterval"] = layout.interval;
    if (!layout.interval_unit.empty()) facts["tunit"] = layout.interval_unit;
    if (std::ranges::any_of(layout.channel_names, [](const std::string& name) { return !name.empty(); }))
        facts["Channel"] = {{"Name", layout.channel_names}};
    return facts.dump(-1, ' ', true, ShapedJson::error_handler_t::replace);
}

}  // namespace cleave
