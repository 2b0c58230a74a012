#pragma once

#include <cstddef>

#include "media/pixels/stored_numbers.hpp"

namespace cleave {

/// Converts floats back to the numbers of the file that they came from. The output type is float32 if they
/// were not shifted, a 64-bit integer for whole numbers beyond 2^53, and otherwise float64.
class FromFloatConverter {
public:
    /// Throws if the original numbers cannot be restored.
    explicit FromFloatConverter(const StoredNumbers& numbers);

    /// Returns the output type's code, as in ElementType::kind.
    char kind() const { return kind_; }
    std::size_t bytes() const { return numbers_.is_shifted() ? sizeof(double) : sizeof(float); }

    /// Writes one value to `place`, in this machine's byte order.
    void store(float value, bool is_alpha, void* place) const;

private:
    StoredNumbers numbers_;
    char kind_ = 'f';
};

}  // namespace cleave
