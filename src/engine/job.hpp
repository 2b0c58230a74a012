#pragma once

#include "cli/options.hpp"
#include "engine/request.hpp"

namespace cleave {

/// What the command line asks to be computed.
struct Job {
    std::string pipeline;  ///< as the catalogue opens it
    Request request;
};

/// Opens the chain, reads the inputs and applies the settings; throws for any mistake among them.
/// Given `test_size`, inputs that are missing become test pictures of that size.
/// With --each, the caller is to replace the first input.
Job load_job(const Options& options, const Catalogue& catalogue,
             std::optional<Size> test_size = std::nullopt);

/// As the options say that it is to be read.
Input read_given_input(const std::string& path, const Options& options);

/// For a file that a command writes beside its results. Throws if it is one that the job reads.
void refuse_to_replace(const std::string& output, const Job& job, const Options& options);

}  // namespace cleave
