#pragma once

#include "engine/request.hpp"

namespace cleave {

/// What to compute, in a user's terms: names, files and settings. Its members are as the options of the same
/// names.
struct JobSpec {
    /// A built-in name, a chain or a kernel. If there are no `inputs`, it may name a picture or a grid, which
    /// then opens with the pipeline that suits it. Empty gives the default pipeline.
    std::string pipeline;
    std::vector<Input> inputs;  ///< those that are at hand; they come before the files
    Strings input_files;
    ReadOptions reading;
    bool as_stored = false;

    std::string preset;
    Strings settings;  ///< each as "STAGE.PARAM=VALUE" or "PARAM=VALUE"
    std::optional<Size> size;
    std::string stage;

    std::string variant, fuse, shape;
    Strings group_sizes;
};

/// A request, and the pipeline that it was made from.
struct Job {
    std::string pipeline;  ///< as the catalogue opens it
    Request request;
    std::size_t given_inputs = 0;  ///< the rest of the request's are the chain's own samples
};

/// Opens the chain, reads the files and applies the settings. Throws for any mistake among them.
Job load_job(const JobSpec& spec, const Catalogue& catalogue);

/// Reads one more file as the spec says that inputs are to be read.
Input read_job_input(const std::string& path, const JobSpec& spec);

/// Returns whether the spec's `pipeline` is to be read as an input.
bool names_an_input(const JobSpec& spec, const Catalogue& catalogue);

/// Returns whether the spec asks for the variant that `cleave tune` found. That exists only once a device is
/// known, so `load_job` leaves the default in its place.
bool asks_for_tuned(const JobSpec& spec, const Chain& chain);

}  // namespace cleave
