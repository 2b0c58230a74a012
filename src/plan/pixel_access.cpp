#include "plan/pixel_access.hpp"

#include <fmt/format.h>

#include <array>

namespace cleave {
namespace {

/// How the kernels store one precision.
struct PrecisionFacts {
    std::string_view name, element;
    int white;  ///< the element that stands for 1
};

const PrecisionFacts& facts_of(Precision precision) {
    static constexpr std::array<PrecisionFacts, 4> all{
        {{"full", "float", 1}, {"halves", "ushort", 1}, {"bytes", "uchar", 255}, {"words", "ushort", 65535}}};
    return all.at(static_cast<std::size_t>(precision));
}

}  // namespace

std::string element_type(const BufferLayout& layout) {
    return layout.is_planar() ? std::string(facts_of(layout.precision).element) : type_name(layout.format);
}

int elements_per_pixel(const BufferLayout& layout) {
    return layout.is_planar() ? layout.held_channels() : 1;
}

int words_per_pixel(Format format) {
    return format == Format::Rgba8 ? 1 : channels_of(format);
}

std::string access_definition(std::string_view name, const BufferLayout& layout, bool in_lanes) {
    const std::string_view suffix = in_lanes ? "_IN_LANES" : "";
    const std::string type = pixel_type(layout.format, in_lanes);
    if (!layout.is_planar())
        return fmt::format("DEFINE_INTERLEAVED{}({}, {}, {})\n", suffix, name, type, element_type(layout));
    const PrecisionFacts& facts = facts_of(layout.precision);
    if (is_integer_format(layout.format) && facts.white > 1)
        return fmt::format("DEFINE_NARROW_INTEGERS{}({}, {}, {}, {})\n", suffix, name, type, facts.element,
                           facts.white);
    return fmt::format("DEFINE_PLANAR{}({}, {}, {}, {}, {}, {}.0f)\n", suffix, name, type, facts.element,
                       layout.held_channels(), facts.name, facts.white);
}

std::string pixel_type(Format format, bool in_lanes) {
    if (!in_lanes) return type_name(format);
    return type_name(format) + (channels_of(format) == 1 ? "16" : "x16");
}

std::string converted_pixel(const std::string& pixel, Format from, Format to, bool in_lanes) {
    if (from == to) return pixel;
    const auto step = [&](const std::string& value, Format source, Format target) {
        return fmt::format("{}_from_{}({})", pixel_type(target, in_lanes), pixel_type(source, in_lanes),
                           value);
    };
    const auto through = [&](Format middle) {
        return converted_pixel(converted_pixel(pixel, from, middle, in_lanes), middle, to, in_lanes);
    };
    const auto is_number = [](Format format) { return channels_of(format) == 1; };
    if (is_number(from) && is_number(to)) return step(pixel, from, to);
    if (is_integer_format(from) || is_integer_format(to)) return through(Format::Float);
    if (!is_data(from) && !is_data(to)) return step(pixel, from, to);
    if (from == Format::Rgba8 || to == Format::Rgba8) return through(Format::Float4);
    if (from == Format::Float)
        return converted_pixel(fmt::format("in_all_channels({})", pixel), Format::Data4, to, in_lanes);
    if (from == Format::Data4 || to == Format::Data4) return step(pixel, from, to);
    return to == Format::Float4 ? fmt::format("as_opaque({})", through(Format::Data4))
                                : through(Format::Data4);
}

}  // namespace cleave
