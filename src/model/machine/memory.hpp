#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/machine/numbers.hpp"
#include "plan/buffer_layout.hpp"

namespace cleave::model {

using typed::AddressSpace;

/// One scalar within a value in memory.
struct Part {
    std::size_t offset = 0;
    Scalar scalar = Scalar::Uint;
};

/// Returns the parts of `count` scalars in a row.
std::vector<Part> parts_in_a_row(Scalar scalar, std::size_t count);

/// One buffer, image, array or variable that a pointer can point into.
struct Memory {
    std::string name;
    AddressSpace space = AddressSpace::Private;
    std::size_t bytes = 0;          ///< for each lane, if it is private
    std::size_t element_bytes = 1;  ///< messages count in these
    std::byte* data = nullptr;      ///< points into `own`, or to a buffer of the frame
    std::vector<std::byte> own;
    std::vector<Origin> origins;  ///< for each byte of local or private memory
    /// For each of those bytes, its bits that are unset. This counts only where a read's origin was stored.
    std::vector<std::uint8_t> unset_bits;
    std::optional<BufferLayout> image;
    bool may_race = false;  ///< work-items share it, and the kernel can write it

    // These are for global memory.
    bool is_unfinished = false;  ///< all that is read from it has that origin
    bool was_read = false, was_written = false;

    /// Returns where a lane's view of the memory begins in `data` and `origins`.
    std::size_t start_for(std::size_t lane) const {
        return space == AddressSpace::Private ? lane * bytes : 0;
    }

    /// These take the position of a scalar in `data`, and its size.
    Origin origin_at(std::size_t position, std::size_t size) const {
        if (origins.empty()) return is_unfinished ? origin::unfinished : origin::known;
        const Origin* each = &origins[position];
        // Nearly every access is of four bytes, and a loop for those would be much slower.
        const Origin greatest = size == 4 ? std::max(std::max(each[0], each[1]), std::max(each[2], each[3]))
                                          : *std::max_element(each, each + size);
        return greatest < origin::unwritten ? greatest : origin_with_unset_bits(position, size, greatest);
    }
    Bits unset_at(std::size_t position, std::size_t size) const;
    /// `unset` counts only if the origin says that some bits are.
    void set_origin(std::size_t position, std::size_t size, Origin given, Bits unset);

private:
    Origin origin_with_unset_bits(std::size_t position, std::size_t size, Origin greatest) const;
};

// A pointer holds the number of its memory above an offset, so an overrun never lands in another memory.
namespace pointer {
inline constexpr int offset_bits = 48;
inline constexpr Bits zero_offset = Bits{1} << (offset_bits - 1);

inline Bits to(std::size_t memory) {
    return (memory + 1) << offset_bits | zero_offset;
}
inline std::size_t memory_of(Bits pointer) {
    return (pointer >> offset_bits) - 1;
}
inline std::int64_t offset_of(Bits pointer) {
    return from_bits<std::int64_t>((pointer & (2 * zero_offset - 1)) - zero_offset);
}
}  // namespace pointer

/// Where one lane's access goes. The memory is null if the access is out of bounds.
struct Target {
    Memory* memory = nullptr;
    std::size_t offset = 0;
};

}  // namespace cleave::model
