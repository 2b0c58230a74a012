#pragma once

#include <span>
#include <vector>

#include "core/image/image_view.hpp"
#include "plan/buffer_layout.hpp"

// These convert whole rows between the host's pictures and the layouts that a driver cannot simply copy.

namespace cleave {

std::vector<std::byte> rows_for_device(const ImageView& image, const BufferLayout& layout, int top,
                                       int count);

/// Collects one area of a buffer from the rows that it lies in.
class ImageFromRows {
public:
    ImageFromRows(const BufferLayout& layout, Rect area);

    /// Takes the next few rows.
    void add(std::span<const std::uint32_t> words);
    Image take();

private:
    BufferLayout layout_;
    int left_;
    Image image_;
    ExactIntegers integers_;
};

}  // namespace cleave
