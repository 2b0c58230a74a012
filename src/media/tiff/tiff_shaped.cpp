#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "media/tiff/tiff_stack.hpp"

// Reads and writes tifffile's "shaped" description. It is JSON with the array's shape, optionally its axes,
// and any other entries that tifffile's user added.
namespace cleave {
namespace {

using ShapedJson = nlohmann::json;

/// TIFF's own tags cannot tell data from a satellite's bands, so cleave adds this entry to its files of data.
constexpr const char* data_entry = "samples_are_data";

bool is_within_depth(const ShapedJson& value, int levels) {
    if (!value.is_structured()) return true;
    return levels > 0 && std::all_of(value.begin(), value.end(), [&](const ShapedJson& inner) {
               return is_within_depth(inner, levels - 1);
           });
}

/// Removes an entry from `entries` and returns it. Returns null if there is no such entry.
ShapedJson take_entry(ShapedJson& entries, const char* key) {
    ShapedJson value = std::move(entries[key]);
    entries.erase(key);
    return value;
}

void take_shaped_entries(ShapedJson& entries, StackLayout& layout) {
    if (entries.contains("spacing") && entries["spacing"].is_number())
        layout.spacing = take_entry(entries, "spacing").get<double>();
    if (entries.contains("finterval") && entries["finterval"].is_number())
        layout.interval = take_entry(entries, "finterval").get<double>();
    if (entries.contains("unit") && entries["unit"].is_string())
        layout.spacing_unit = take_entry(entries, "unit").get<std::string>();
    const ShapedJson::json_pointer names("/Channel/Name");
    if (entries.contains(names) && entries[names].is_array() && entries[names].size() == layout.channels() &&
        std::all_of(entries[names].begin(), entries[names].end(), std::mem_fn(&ShapedJson::is_string)))
        layout.channel_names = take_entry(entries, "Channel")["Name"].get<Strings>();
    entries.erase("truncated");
    layout.other_entries = entries.dump();
}

/// Applies the description's axis letters, but only if they agree with the pages about which axes are Y and
/// X.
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

std::optional<TiffStack> read_shaped(std::string_view description, const TiffPages& pages) {
    constexpr int most_levels = 16;
    constexpr std::size_t most_dimensions = 32;
    ShapedJson entries = ShapedJson::parse(description, nullptr, false);
    if (!entries.is_object() || !entries.contains("shape")) return std::nullopt;
    if (!is_within_depth(entries, most_levels))
        throw Error("its description is over the limit of {} levels of nesting", most_levels);
    const ShapedJson shape = take_entry(entries, "shape");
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
    // If the pages were appended one at a time, each description covers only its own page.
    if (planes < pages.count) return std::nullopt;
    if (planes > pages.count && planes > pages.raw_capacity) return TiffStack::plain(pages, planes);

    TiffStack stack(pages, StackLayout::Convention::Shaped, axes);
    if (ends_in_one) {
        stack.sample_axis = stack.layout.axes.size();
        stack.layout.axes.push_back({'S'});
    }
    const ShapedJson named = take_entry(entries, "axes");
    const std::string letters = named.is_string() ? named.get<std::string>() : "";
    std::vector<Axis>& all = stack.layout.axes;
    if (letters.size() == all.size()) {
        if (!stack.sample_axis && all.size() >= 3 && letters.find("YX") == all.size() - 3)
            stack.take_pages_as_rows();
        name_shaped_axes(letters, stack);
    }
    if (take_entry(entries, data_entry) == true && stack.sample_axis) {
        Axis& samples = all[*stack.sample_axis];
        if (samples.length >= 2 && samples.length <= 4) samples.letter = data_axis;
    }
    take_shaped_entries(entries, stack.layout);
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

    // The input's other entries may depend on its pixel size, so they are dropped after a resize.
    const bool keeps_entries = layout.convention == StackLayout::Convention::Shaped &&
                               !layout.other_entries.empty() && stack.calibration.size == stack.form.size;
    ShapedJson entries = keeps_entries ? ShapedJson::parse(layout.other_entries) : ShapedJson::object();
    for (const Axis& axis : axes) entries["shape"].push_back(axis.length);
    if (layout.has_named_axes || layout.length_of('I') > 1) entries["axes"] = letters_of(axes);
    if (stack.is_data) entries[data_entry] = true;
    if (stack.calibration.has_unusual_unit()) entries["unit"] = stack.calibration.unit;
    if (!layout.spacing_unit.empty()) entries["unit"] = layout.spacing_unit;
    if (layout.spacing != 0) entries["spacing"] = layout.spacing;
    if (layout.interval != 0) entries["finterval"] = layout.interval;
    if (!layout.interval_unit.empty()) entries["tunit"] = layout.interval_unit;
    if (std::ranges::any_of(layout.channel_names, [](const std::string& name) { return !name.empty(); }))
        entries["Channel"] = {{"Name", layout.channel_names}};
    return entries.dump(-1, ' ', true, ShapedJson::error_handler_t::replace);
}

}  // namespace cleave
