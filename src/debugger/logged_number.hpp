#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace cleave {

/// One scalar as a device has logged it.
struct LoggedNumber {
    std::uint64_t bits = 0;
    std::size_t bytes = 4;
    bool is_floating = false, is_signed = false;

    /// Reads component `index` of a vector that starts at the first of `words`.
    void read(std::span<const std::uint32_t> words, std::size_t index) {
        bits = 0;
        if ((index + 1) * bytes <= words.size_bytes())
            std::memcpy(&bits, std::as_bytes(words).subspan(index * bytes).data(), bytes);
    }

    /// Requires an integer.
    std::int64_t whole() const {
        const std::size_t unused = is_signed ? 64 - 8 * bytes : 0;
        return static_cast<std::int64_t>(bits << unused) >> unused;
    }

    double real() const {
        if (!is_floating) return is_signed ? static_cast<double>(whole()) : static_cast<double>(bits);
        return bytes == sizeof(double) ? std::bit_cast<double>(bits)
                                       : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
};

}  // namespace cleave
