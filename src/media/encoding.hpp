#pragma once

#include <optional>

#include "media/description.hpp"

namespace cleave {

/// The options for writing an image.
struct Encoding {
    int depth = 8;                 ///< Bits per channel, if the format has a choice: 8, 16, or 32 for floats.
    std::optional<int> quality;    ///< From 1 to 100. Only lossy formats use it.
    ImageDescription description;  ///< Describes the pixels as they are passed to the writer.
    /// Keeps the location, and other metadata that is normally dropped for privacy.
    bool keeps_location = false;
};

}  // namespace cleave
