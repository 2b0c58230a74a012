#pragma once

#include "cli/job_options.hpp"
#include "engine/engine.hpp"

// What the commands do around the engine's load_job: they print, and they refuse options that would do
// nothing.
namespace cleave {

/// Loads the job, checks it as far as that can be done without a device, and prints what the readers have to
/// say. Given `test_size`, inputs that are missing become test pictures of that size.
Job load_checked_job(const JobOptions& options, const Catalogue& catalogue,
                     std::optional<Size> test_size = std::nullopt);

/// Loads the job for --each. Its first input is only a placeholder, which the caller replaces with each file.
Request load_batch_job(const JobOptions& options, const Catalogue& catalogue);

/// Throws for an option about reading that means nothing to any of the inputs.
void refuse_unused_reading_options(const JobOptions& options, std::span<const Input> inputs);

/// Throws if writing `output` would replace a file that the job reads, or the file `other`.
void refuse_to_replace(const std::string& output, const Job& job, const std::string& other = {});

/// Adds what `cleave tune` has found, if anything, as a variant that runs unless another was asked for.
void use_tuning(Request& request, const JobOptions& options, const Catalogue& catalogue,
                const Device& device);
/// Adds it as one more of the variants that `variants_to_run` returns.
void include_tuning(Request& request, const JobOptions& options, const Catalogue& catalogue,
                    const Device& device);

/// Returns the variant that was asked for, or else all of them.
Strings variants_to_run(const Request& request);

}  // namespace cleave
