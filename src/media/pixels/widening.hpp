#pragma once

#include <cstddef>

#include "media/pixels/stored_numbers.hpp"

namespace cleave {

/// Turns floats back into the numbers of the file that they came from, in a type that holds them: float32 if
/// they were not shifted, 64-bit integers for whole numbers beyond 2^53, and else float64.
class Widening {
public:
    /// Throws if the numbers cannot come back.
    explicit Widening(const StoredNumbers& numbers);

    /// As an ElementType's.
    char kind() const { return kind_; }
    std::size_t bytes() const { return numbers_.is_shifted() ? sizeof(double) : sizeof(float); }

    /// In this machine's byte order.
    void store(float value, bool is_alpha, void* place) const;

private:
    StoredNumbers numbers_;
    char kind_ = 'f';
};

}  // namespace cleave
