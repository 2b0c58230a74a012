#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command_line.hpp"
#include "engine/job.hpp"
#include "interop/gl_connection.hpp"

namespace cleave {

inline constexpr int most_frames = 100'000'000;

/// JobOptions holds the options shared by every command that computes a pipeline.
struct JobOptions {
    bool json = false;
    JobSpec spec;
    std::string camera;
    Strings reading_options;  ///< These are the names of the "Reading inputs" options that the user typed.
    std::string device;
    bool no_preflight = false, untuned = false;

    /// Returns the command line that starts a preflight's child process, or nothing if the user gave
    /// --no-trial.
    std::optional<Strings> preflight_server() const;
};

/// Adds the options that say what to compute, and on which device.
void add_job_options(Command& command, JobOptions& options);
/// Adds the options that say how to cut the pipeline into kernels, and which stage to end at.
void add_variant_options(Command& command, JobOptions& options);
/// Adds --resume and --reset. `excluded` lists the options that cannot be given with them.
void add_resume_options(Command& command, JobOptions& options, const Strings& excluded);
/// Makes the command refuse to run without a PIPELINE. `name` is the command's name, for the message.
void require_pipeline(Command& command, const std::string& name, const JobOptions& options);

void add_device_option(Command& command, std::string& device);
void add_frames_option(Command& command, std::optional<int>& frames, const std::string& help);
Option add_race_option(Command& command, std::string& device);
/// Adds --interop and --egl.
void add_interop_options(Command& command, std::optional<InteropMode>& mode, bool& egl,
                         const std::string& help);

/// Throws a UsageError if any of `unused` is among the options that were `given`. `why` ends the message.
void refuse_unused(const Strings& given, const Strings& unused, std::string_view why);

}  // namespace cleave
