#pragma once

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "media/image_files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using Values = std::vector<float>;

/// Reads `bytes` from a file called "input", so that the name gives no hint of the format.
inline cleave::DecodedImage decode_bytes(std::string_view bytes, const cleave::ReadOptions& options = {}) {
    const ScratchFolder folder;
    return cleave::read_still(folder.write("input", bytes), options);
}

inline cleave::Image read_bytes(std::string_view bytes) {
    return decode_bytes(bytes).image;
}

/// Returns one line for each of the reader's notes, starting with "note: ", "warning: " or "idle: ".
inline std::string notes_of(const cleave::DecodedImage& decoded) {
    std::string lines;
    for (const auto& [kind, text] : decoded.notes)
        lines += (kind == cleave::ReadNote::Kind::Note      ? "note: "
                  : kind == cleave::ReadNote::Kind::Warning ? "warning: "
                                                            : "idle: ") +
                 text + '\n';
    return lines;
}

/// Returns the values as text, so that NaN compares equal to NaN. Slashes separate the rows: "1 2/3 nan".
inline std::string as_text(const cleave::Image& image) {
    std::string text;
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        if (i > 0) text += i % (static_cast<std::size_t>(image.size.width) * image.channels) == 0 ? '/' : ' ';
        text += fmt::format("{}", image.values[i]);
    }
    return text;
}

/// Converts stored integer levels to the floats that they should load as.
inline Values levels(Values stored, float white) {
    for (float& value : stored) value /= white;
    return stored;
}
