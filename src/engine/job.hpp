#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/request.hpp"

namespace cleave {

/// What to compute, in a user's terms: names, files and settings. Each member means the same as the
/// command-line option with its name.
struct JobSpec {
    /// The name of a built-in pipeline, or the path of a chain or a kernel. If there are no `inputs`, this
    /// may also be the path of a picture or a grid, which then opens in the pipeline that suits it. Empty
    /// means the default pipeline.
    std::string pipeline;
    std::vector<Input> inputs;  ///< already in memory; they come before the files
    Strings input_files;
    ReadOptions reading;
    bool as_stored = false;

    std::string preset;
    Strings settings;  ///< each is "STAGE.PARAM=VALUE" or "PARAM=VALUE"
    std::optional<Size> size;
    std::string stage;

    std::string variant, fuse, shape;
    Strings group_sizes;
    Strings schedule;

    std::string resume;  ///< the path of a checkpoint
    Strings reset;       ///< the states that do not take their values from the checkpoint
};

/// A request, and the pipeline that it was made from.
struct Job {
    std::string pipeline;  ///< the name or path that Catalogue::open takes
    Request request;
    std::size_t given_inputs = 0;  ///< the request's further inputs are the chain's own samples
};

/// Opens the chain, reads the files and applies the settings. Throws if any of them has a mistake.
Job load_job(const JobSpec& spec, const Catalogue& catalogue);

/// Reads one more input file, with the spec's options for reading.
Input read_job_input(const std::string& path, const JobSpec& spec);

/// Returns whether the spec's `pipeline` is really the path of an input file.
bool pipeline_is_input_file(const JobSpec& spec, const Catalogue& catalogue);

/// Returns whether the spec asks for the variant that `cleave tune` found. That variant depends on the
/// device, so `load_job` selects the default and leaves the rest to its caller.
bool asks_for_tuned(const JobSpec& spec, const Chain& chain);

}  // namespace cleave
