#include "language/picture_form.hpp"

#include <algorithm>
#include <array>

namespace cleave {
namespace {

/// What there is to know about one format.
struct FormatFacts {
    std::string_view type, words;
    int channels;
    std::size_t bytes;
};

constexpr std::array<FormatFacts, 8> format_facts{{{"float", "one channel", 1, 4},
                                                   {"float4", "colour", 4, 16},
                                                   {"Rgba8", "colour", 4, 4},
                                                   {"int", "integers", 1, 4},
                                                   {"uint", "integers", 1, 4},
                                                   {"float2", "two channels of data", 2, 8},
                                                   {"float3", "three channels of data", 3, 16},
                                                   {"Data4", "four channels of data", 4, 16}}};

const FormatFacts& facts_of(Format format) {
    return format_facts.at(static_cast<std::size_t>(format));
}

}  // namespace

int channels_of(Format format) {
    return facts_of(format).channels;
}

Format float_format(int channels, bool as_data) {
    if (channels == 1) return Format::Float;
    if (!as_data) return Format::Float4;
    return channels == 2 ? Format::Float2 : channels == 3 ? Format::Float3 : Format::Data4;
}

Format pixel_format(Format first_input) {
    return float_format(channels_of(first_input), is_data(first_input));
}

std::string type_name(Format format) {
    return std::string(facts_of(format).type);
}

std::optional<Format> format_named(std::string_view type) {
    const auto* found = std::ranges::find(format_facts, type, &FormatFacts::type);
    if (found == format_facts.end()) return std::nullopt;
    return static_cast<Format>(found - format_facts.begin());
}

std::string in_words(Format format) {
    return std::string(facts_of(format).words);
}

std::size_t pixel_bytes(Format format) {
    return facts_of(format).bytes;
}

}  // namespace cleave
