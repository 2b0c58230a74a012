#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/syntax.hpp"
#include "lessons/warp_search.hpp"

// These types pass between the panels and the ModelController.
namespace cleave::ui {

/// A ModelQuery says what the panels want from the modelled GPU in one frame.
struct ModelQuery {
    std::vector<WarpWish> warps;  ///< The most urgent comes first.
    bool wants_counts = false;
};

/// A ListedSource is the text of a file as the model ran it.
struct ListedSource {
    TextBuffer buffer;
    std::vector<SyntaxSpan> spans;
};

/// A WatchedWarp is the answer to a wish. It holds its own sources, so that a view can go on showing it while
/// the code is edited.
struct WatchedWarp {
    WarpWish wish;
    model::WarpTrace trace;
    std::map<std::string, ListedSource> sources;  ///< The keys are the files of the steps' locations.
    std::string error;                            ///< If this is not empty, there is no trace.
};

/// LineCounts sums up one line over all the kernels that run it.
struct LineCounts {
    model::Counts counts;
    std::string advice;
    std::size_t launch = 0;   ///< This launch runs the line, and gave the advice if there is any.
    SourceLocation location;  ///< This spells the file as that launch does.
};

/// FrameCounts holds the counts of one frame, by kernel and by line.
struct FrameCounts {
    std::vector<model::KernelReport> kernels;
    std::map<std::string, std::map<int, LineCounts>> lines;  ///< The keys are a `source_key` and a line.
};

/// A FaultPlace is a warp that has a fault, and the line of that fault.
struct FaultPlace {
    model::WarpChoice warp;
    SourceLocation location;
};

/// FrameFaults holds what the search for faults found in one frame.
struct FrameFaults {
    Diagnostics findings, not_checked;  ///< Each location has the `source_key` of its file.
    Strings messages;                   ///< These are the findings as the banner shows them.
    std::optional<FaultPlace> first;
};

/// ModelResults holds what the modelled GPU has found. All of it is about the code and the values that the
/// chain has now, and the counts and the faults are those of the variant on show.
struct ModelResults {
    FrameCounts counts;
    FrameFaults faults;
    std::vector<std::shared_ptr<const WatchedWarp>> warps;
    std::string obstacle;  ///< This says why the model cannot start, if it cannot.
};

}  // namespace cleave::ui
