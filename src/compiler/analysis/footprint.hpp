#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/analysis/intervals.hpp"
#include "compiler/analysis/reach.hpp"
#include "language/typed/module.hpp"

namespace cleave {

/// What is known of one of a stage's arguments.
struct KnownArgument {
    static constexpr int member_count = 2;
    std::vector<Interval>
        numbers;  ///< for each component or field, in order; any that are missing are unknown
    bool is_input = false;
};

/// Returns a footprint for each of the arguments that is an input. It runs the function on intervals instead
/// of numbers, so the answer holds for every pixel and for all the arguments within those intervals.
std::vector<InputFootprint> infer_footprints(const typed::Module& module, std::size_t function,
                                             const std::vector<KnownArgument>& arguments);

/// Returns the range of a function's result, or of that member of it, if it is one number that is always
/// whole.
std::optional<Range> infer_whole_results(const typed::Module& module, std::size_t function,
                                         std::string_view member,
                                         const std::vector<KnownArgument>& arguments);

/// Returns whether a condition can rule out some of the places that its branches name. If not, the footprints
/// hold for both branches, whichever a pixel takes.
bool narrows_footprints(const typed::Module& module, const typed::Expression& condition);

}  // namespace cleave
