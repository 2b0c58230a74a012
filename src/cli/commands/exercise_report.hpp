#pragma once

#include "cli/job_options.hpp"
#include "engine/request.hpp"

// These functions implement `cleave check` for answers to an exercise. Each throws unless every answer
// passes.
namespace cleave {

struct MarkOptions : JobOptions {
    bool csv = false;
};

/// Marks the request's chain, whose `answers` key names the lesson, and prints the result.
void mark_one(const MarkOptions& options, const Catalogue& catalogue, const Request& request);

/// Marks every chain given with --each against the exercise of the lesson PIPELINE, and prints the results.
void mark_each(const MarkOptions& options, const Strings& files_or_folders, const Catalogue& catalogue);

}  // namespace cleave
