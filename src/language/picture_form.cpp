#include "language/picture_form.hpp"

#include <algorithm>
#include <array>

namespace cleave {
namespace {

constexpr std::array<std::string_view, 5> type_names{"float", "float4", "Rgba8", "int", "uint"};

}  // namespace

std::string type_name(Format format) {
    return std::string(type_names.at(static_cast<std::size_t>(format)));
}

std::optional<Format> format_named(std::string_view type) {
    const auto* found = std::ranges::find(type_names, type);
    const auto format = static_cast<Format>(found - type_names.begin());
    return found == type_names.end() || is_integer_format(format) ? std::nullopt : std::optional(format);
}

std::size_t pixel_bytes(Format format) {
    return format == Format::Float4 ? 16 : 4;
}

}  // namespace cleave
