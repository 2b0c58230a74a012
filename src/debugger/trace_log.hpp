#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "debugger/pixel_trace.hpp"
#include "debugger/source/log_layout.hpp"

namespace cleave {

/// The words that a traced kernel has written, in the host's memory.
struct TraceLog {
    std::vector<std::uint32_t> words;

    /// Returns a log that is empty apart from its header.
    static TraceLog starting_with(const LogHeader& header, const LogLayout& layout);

    LogHeader header() const;
    std::vector<TracedLine> lines(const LogLayout& layout) const;
    Strings printed(const LogLayout& layout) const;
};

}  // namespace cleave
