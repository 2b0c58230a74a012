#pragma once

#include "cli/job_options.hpp"
#include "engine/request.hpp"

// What `check` does for answers to an exercise. Each throws unless all pass.
namespace cleave {

/// For a chain that has `answers`.
void mark_one(const JobOptions& options, const Catalogue& catalogue, const Request& request);

/// The chains of --each, by the exercise of the lesson that is the PIPELINE.
void mark_each(const JobOptions& options, const Strings& files_or_folders, const Catalogue& catalogue);

}  // namespace cleave
