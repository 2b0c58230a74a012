#pragma once

#include <cstdint>
#include <vector>

#include "debugger/source/sites.hpp"

namespace cleave {

/// The first words of a log. This must match CleaveHeader in kernels/engine/debugger/log.h.
struct LogHeader {
    // The host sets these. Only a plain kernel uses more than the pixel.
    std::uint32_t x = 0, y = 0;
    std::uint32_t item_x = 0, item_y = 0, items_across = 0;
    std::uint32_t is_searching = 0;  ///< every work-item runs, to find the one that writes the pixel
    std::uint32_t last_write = 0;    ///< if not 0, the log ends after that many writes to the pixel

    // The device sets these.
    std::uint32_t writer = 0;        ///< 1 more than the number of the work-item that a search found
    std::uint32_t writes = 0;        ///< how often the work-item wrote the pixel
    std::uint32_t later_writes = 0;  ///< whether it then wrote other pixels
    std::uint32_t is_cut_short = 0, printed_words = 0;
};

/// Says where a rewritten source logs each thing. Places are counted in words of 32 bits.
struct LogLayout {
    static constexpr std::size_t header_words = sizeof(LogHeader) / sizeof(std::uint32_t);
    static constexpr std::size_t earlier_values = 6, printed_words = 8192;

    struct Count {
        std::size_t at = 0;
        CountSite site;
    };

    /// All the sites on one line that set one variable.
    struct Variable {
        std::size_t at = 0;
        int line = 0, column = 0;
        NamedValue value;

        /// Returns the size of the part for one element.
        std::size_t stride() const { return 1 + (earlier_values + 1) * value.type.words(); }
    };

    std::vector<Count> counts;
    std::vector<Variable> variables;
    /// For each line, two words hold the operations and the reads of its calls of other files' functions.
    std::size_t lines_at = 0, lines = 0;
    std::size_t printed_at = 0;
    std::size_t words = header_words;

    /// Returns the place of that many new words.
    std::size_t reserve(std::size_t count) { return (words += count) - count; }
};

}  // namespace cleave
