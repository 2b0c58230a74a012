#pragma once

#include <cstddef>

#include "core/image/image.hpp"
#include "media/pixels/stored_numbers.hpp"

namespace cleave {

/// Converts floats back to the numbers of the file that they came from. The output type is float32 if they
/// were not shifted, a 64-bit integer for whole numbers beyond 2^53, and otherwise float64. An image of
/// exact integers keeps their type, and needs no conversion.
class FromFloatConverter {
public:
    /// `example` has the kind of pixels that will be written. Throws if the original numbers cannot be
    /// restored.
    explicit FromFloatConverter(const StoredNumbers& numbers, const Image& example = {});

    /// Returns the output type's code, as in ElementType::kind.
    char kind() const { return kind_; }
    std::size_t bytes() const { return numbers_.is_shifted() ? sizeof(double) : sizeof(float); }

    /// Converts one of an image's `sample_bytes`, and writes it to `place` in this machine's byte order.
    void store(const void* sample, std::size_t channel, void* place) const;

private:
    StoredNumbers numbers_;
    char kind_ = 'f';
    bool has_alpha_;
};

}  // namespace cleave
