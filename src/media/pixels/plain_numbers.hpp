#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/image/image.hpp"

// Helpers for writing images of data or of exact integers.
namespace cleave {

/// Returns whether the image must be stored as it is, with no colour conversion, alpha or loss of depth.
inline bool is_plain_numbers(const Image& image) {
    return image.is_data || image.integers != nullptr;
}

/// Returns the image's samples of four bytes each: its integers if it has them, and otherwise its floats.
inline std::string_view sample_bytes(const Image& image) {
    const void* first =
        image.integers ? static_cast<const void*>(image.integers->bits.data()) : image.values.data();
    return {static_cast<const char*>(first), image.values.size() * sizeof(float)};
}

/// Returns the first of the image's integers that a float cannot hold, if there is one.
inline std::optional<std::int64_t> first_rounded_integer(const Image& image) {
    for (std::size_t i = 0; image.integers && i < image.integers->bits.size(); ++i) {
        const std::int64_t number = image.integers->at(i);
        if (static_cast<std::int64_t>(static_cast<float>(number)) != number) return number;
    }
    return std::nullopt;
}

}  // namespace cleave
