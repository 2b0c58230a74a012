#pragma once

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "media/image_files.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using Values = std::vector<float>;

/// Reads `bytes` from a file whose name, "input", says nothing of its format.
inline cleave::DecodedImage reading_of(std::string_view bytes, const cleave::ReadOptions& options = {}) {
    const ScratchFolder folder;
    return cleave::read_still(folder.write("input", bytes), options);
}

inline cleave::Image read_bytes(std::string_view bytes) {
    return reading_of(bytes).image;
}

/// A line for each remark, beginning "note: ", "warning: " or "idle: ".
inline std::string remarks_of(const cleave::DecodedImage& reading) {
    std::string lines;
    for (const auto& [kind, text] : reading.remarks)
        lines += (kind == cleave::ReadNote::Kind::Note      ? "note: "
                  : kind == cleave::ReadNote::Kind::Warning ? "warning: "
                                                            : "idle: ") +
                 text + '\n';
    return lines;
}

/// Values as text, in which NaN equals NaN. Rows end in a slash: "1 2/3 nan".
inline std::string spelt(const cleave::Image& image) {
    std::string text;
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        if (i > 0) text += i % (static_cast<std::size_t>(image.size.width) * image.channels) == 0 ? '/' : ' ';
        text += fmt::format("{}", image.values[i]);
    }
    return text;
}

/// Stored levels as the floats they should load as.
inline Values levels(Values stored, float white) {
    for (float& value : stored) value /= white;
    return stored;
}
