#pragma once

#include <memory>
#include <optional>
#include <string>

#include "catalogue/catalogue.hpp"
#include "debugger/pixel_trace.hpp"
#include "debugger/source/log_layout.hpp"

namespace cleave {

/// Says what a rewritten source is to do.
struct Rewriting {
    std::string file;  ///< the file whose lines are traced
    /// If set, the source makes a picture of this variable of the file. Otherwise it writes a log.
    /// A variable with no name stands for all of them: each is computed, and the picture means nothing.
    std::optional<ShownVariable> variable;
    Format pixel = Format::Float4;
    bool hides_transparent = false;  ///< the original's `value_at` gives NaN for a transparent pixel
    bool has_own_work_size = false;  ///< a plain kernel's work-items may not match its pixels
    int most_counts = 0;             ///< the log ends after this many statements
};

/// A pass's source, rewritten. Its lines have the numbers that they had before.
struct TracedSource {
    ParseRequest request;
    std::shared_ptr<const typed::Module> module;
    std::size_t entry = 0;
    LogLayout layout;
    NumberType shown_type;     ///< of the variable, if the source makes a picture
    bool sees_writes = false;  ///< a plain kernel reports some of the pixels that it writes
    bool may_stray = false;    ///< the code indexes an array or a pointer by a value that it computes
    Strings notes;             ///< sentences about what had to be left out
};

/// Throws an Error that says why, if the pass or the variable cannot be traced.
TracedSource traced_source(const Pass& pass, const Rewriting& rewriting, const Catalogue& catalogue);

}  // namespace cleave
