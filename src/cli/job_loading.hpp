#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/job_options.hpp"
#include "engine/engine.hpp"

// These functions wrap the engine's `load_job` for the commands. They print notes, and they refuse options
// that would have no effect.
namespace cleave {

/// An engine on the device that the options name, which preflights users' code unless they say --no-trial.
struct CommandEngine {
    CommandEngine(const JobOptions& options, const Catalogue& catalogue,
                  Preflight::Purpose purpose = Preflight::Purpose::Command);
    /// For a command that has chosen the device already.
    CommandEngine(const JobOptions& options, const Catalogue& catalogue, const Device& device,
                  Preflight::Purpose purpose = Preflight::Purpose::Command);

    Executor executor;
    Engine engine;
};

/// Loads the job, checks it as far as possible without a device, and prints the notes from reading its
/// inputs. If `test_size` is given, missing inputs become test pictures of that size.
Job load_checked_job(const JobOptions& options, const Catalogue& catalogue,
                     std::optional<Size> test_size = std::nullopt);

/// Loads the job for --each. Its first input is only a placeholder, which the caller replaces with each file.
Request load_batch_job(const JobOptions& options, const Catalogue& catalogue);

/// Throws if the user gave a reading option, such as --column, that applies to none of the inputs.
void refuse_unused_reading_options(const JobOptions& options, std::span<const Input> inputs);

/// Throws if writing `output` would replace a file that the job reads, or the file `other`.
void refuse_to_replace(const std::string& output, const Job& job, const std::string& other = {});

/// Adds the result of `cleave tune`, if there is one, as a variant. Selects that variant unless the user
/// asked for another.
void use_tuning(Request& request, const JobOptions& options, const Catalogue& catalogue,
                const Device& device);
/// Adds the result of `cleave tune`, if there is one, to the variants that `variants_to_run` returns.
void include_tuning(Request& request, const JobOptions& options, const Catalogue& catalogue,
                    const Device& device);

/// Returns the name of the variant that the user asked for, or else the names of all variants.
Strings variants_to_run(const Request& request);

}  // namespace cleave
