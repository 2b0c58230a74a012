#pragma once

#include <string_view>
#include <vector>

#include "media/media.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using Values = std::vector<float>;

/// Reads `bytes` from a file whose name, "input", says nothing of its format.
inline cleave::Image read_bytes(std::string_view bytes) {
    const ScratchFolder folder;
    return cleave::read_image(folder.write("input", bytes));
}

/// Stored levels as the floats they should load as.
inline Values levels(Values stored, float white) {
    for (float& value : stored) value /= white;
    return stored;
}
