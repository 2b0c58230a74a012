#pragma once

#include <optional>

#include "media/description.hpp"

namespace cleave {

/// How a picture is to be stored.
struct Encoding {
    int depth = 8;                 ///< bits a channel, where the format has a choice: 8, 16, or 32 for floats
    std::optional<int> quality;    ///< from 1 to 100, where the format loses detail
    ImageDescription description;  ///< of the pixels as they are handed to the writer
    bool keeps_location = false;   ///< and any other metadata that is dropped for privacy
};

}  // namespace cleave
