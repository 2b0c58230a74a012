#pragma once

#include <string>
#include <string_view>

#include "media/decoding.hpp"

// Reads and writes binary fields. Reads are bounds-checked, because lengths and offsets in metadata may point
// anywhere.
namespace cleave {

/// Returns a substring, shortened or empty if it runs past the end.
inline std::string_view part_at(std::string_view bytes, std::size_t at,
                                std::size_t count = std::string_view::npos) {
    return bytes.substr(std::min(at, bytes.size()), count);
}

/// Returns the number stored at offset `at`, or 0 if it runs past the end.
template <typename Number>
Number number_at(std::string_view bytes, std::size_t at, std::endian order = std::endian::big) {
    const std::string_view field = part_at(bytes, at, sizeof(Number));
    return field.size() == sizeof(Number) ? load<Number>(field.data(), order) : Number{};
}

/// Returns `number` encoded in `count` bytes.
inline std::string number_bytes(std::uint64_t number, std::size_t count,
                                std::endian order = std::endian::big) {
    std::string bytes(count, '\0');
    for (std::size_t i = 0; i < count; ++i)
        bytes[order == std::endian::little ? i : count - 1 - i] = static_cast<char>(number >> 8 * i);
    return bytes;
}

/// Returns the bytes before the first zero byte.
inline std::string_view until_zero(std::string_view bytes) {
    return bytes.substr(0, bytes.find('\0'));
}

}  // namespace cleave
