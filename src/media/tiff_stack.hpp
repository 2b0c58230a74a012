#pragma once

#include "core/names.hpp"
#include "media/reading.hpp"

namespace cleave {

/// How a TIFF's planes divide into channels and frames, as ImageJ or OME describes it.
struct TiffStack {
    Names channels{""};
    std::size_t planes = 1;               ///< ImageJ's largest files hold more of them than pages
    std::size_t channel_stride = 1;       ///< planes from one channel to the next
    std::vector<std::size_t> channel_of;  ///< each plane's, where the file lists them
    double pixel_width = 0, pixel_height = 0;
    std::string unit;
    std::string warning;

    /// Depth and time alike are frames, in the order stored.
    std::vector<std::size_t> planes_of(std::size_t channel) const;
};

/// From the first page's description. Without one that fits, every page is a frame of one channel.
/// `planes_that_fit` is how many the file could hold one after another.
TiffStack describe_stack(std::string_view description, std::size_t pages, std::size_t planes_that_fit);

}  // namespace cleave
