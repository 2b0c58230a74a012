#include "engine/colours.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compiler/analysis/lineage.hpp"
#include "media/colour/conversion.hpp"
#include "media/colour/profile.hpp"

namespace cleave {
namespace {

/// Returns the indices of the input pictures whose colours reach the node. Colours do not pass through a
/// colour map, which uses only their values.
std::vector<std::size_t> pictures_behind(const Request& request, const Graph& graph, const Node& node) {
    std::vector<std::size_t> pictures;
    for (const Node* input : upstream_inputs(graph, node, maps_colours))
        if (request.inputs[input->input_index()].is_picture()) pictures.push_back(input->input_index());
    return pictures;
}

bool is_hdr(const ColourSpace& space) {
    return space.transfer == ColourSpace::Transfer::Hlg || space.transfer == ColourSpace::Transfer::Pq;
}

bool has_mapped_colours(const Graph& graph) {
    return std::ranges::any_of(graph_up_to(graph, {}, false), maps_colours);
}

/// Returns an image that holds every colour of an RGB cube with `side` levels along each axis.
Image colour_cube(int side) {
    Image cube{{side * side, side}, 4};
    const auto level = [&](int index) {
        return static_cast<float>(index % side) / static_cast<float>(side - 1);
    };
    for (int i = 0; i < side * side * side; ++i)
        cube.values.insert(cube.values.end(), {level(i), level(i / side), level(i / side / side), 1});
    return cube;
}

/// Returns the colour space to convert each input to, or nothing for an input that stays as it is stored.
std::vector<std::optional<ColourSpace>> input_conversions(const Request& request, const Graph& whole) {
    std::vector<std::optional<ColourSpace>> conversions(request.inputs.size());
    const std::vector<std::size_t> pictures = pictures_behind(request, whole, whole.back());
    if (pictures.empty()) return conversions;
    // HDR and linear spaces rank first, because only they can hold values brighter than white.
    const auto rank = [&](std::size_t index) {
        const Input& input = request.inputs[index];
        const ColourSpace& space = input.description.colour;
        return std::tuple(!is_hdr(space), !is_linear_light(space), input.image->channels == 1,
                          input.frame_source == nullptr);
    };
    const ColourSpace common = has_mapped_colours(whole)
                                   ? ColourSpace{}
                                   : request.inputs[std::ranges::min(pictures, {}, rank)].description.colour;
    for (const std::size_t index : pictures)
        if (request.inputs[index].description.colour != common) conversions[index] = common;
    return conversions;
}

ScreenColours screen_colours(const ColourSpace& space) {
    if (space.is_srgb()) return {};
    const ColourSpace linear{ColourSpace::Transfer::Linear};
    const int side = is_linear_light(space) ? 2 : 33;
    const Image stored = colour_cube(side);
    Image encoded = stored;
    convert_colour(encoded, space, {});
    // Many files embed a profile that is equivalent to sRGB, and those need no conversion.
    const auto is_alike = [](float a, float b) { return std::abs(a - b) < 1.0f / 255; };
    if (side > 2 && std::ranges::equal(stored.values, encoded.values, is_alike)) return {};

    // Colours outside sRGB's gamut are clipped only after the table is interpolated, which keeps the table
    // smooth. HDR goes through sRGB first, because that conversion applies the tone map.
    Image light = is_hdr(space) ? encoded : stored;
    convert_colour(light, is_hdr(space) ? ColourSpace{} : space, linear);
    return {side, std::move(light.values)};
}

}  // namespace

Request InputColourConverter::converted(Request request, const Graph& whole) {
    frame_conversions_.clear();
    const auto spaces = input_conversions(request, whole);
    for (std::size_t i = 0; i < spaces.size(); ++i) {
        const std::optional<ColourSpace>& space = spaces[i];
        if (!space) {
            cache_.erase(i);
            continue;
        }
        Input& input = request.inputs[i];
        const auto& convert = frame_conversions_[i] =
            [from = input.description.colour, to = *space](Image& image) { convert_colour(image, from, to); };
        Conversion& cached = cache_[i];
        if (cached.given != input.image || cached.space != *space) {
            Image image = copy_of(*input.image);
            convert(image);
            cached = {input.image, ImageHandle(std::move(image)), *space};
        }
        input.image = cached.converted;
    }
    return request;
}

std::optional<ColourSpace> colour_of(const Request& request, const Graph& whole, const Graph& graph) {
    if (is_data(graph.back().format) || is_integer_format(graph.back().format)) return std::nullopt;
    const std::vector<std::size_t> pictures = pictures_behind(request, graph, graph.back());
    if (!pictures.empty())
        return input_conversions(request, whole)[pictures[0]].value_or(
            request.inputs[pictures[0]].description.colour);
    const bool is_generated = request.inputs.empty() && graph.back().format != Format::Float;
    if (is_generated || graph.back().format == Format::Rgba8 || has_mapped_colours(graph))
        return ColourSpace{};
    return std::nullopt;
}

const ScreenColours& ScreenColourCache::of(const ColourSpace& space) {
    constexpr std::size_t max_spaces = 8;
    for (const auto& [cached, colours] : cache_)
        if (cached == space) return colours;
    if (cache_.size() == max_spaces) cache_.clear();
    return cache_.emplace_back(space, screen_colours(space)).second;
}

}  // namespace cleave
