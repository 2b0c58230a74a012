#pragma once

#include "app/options.hpp"
#include "engine/engine.hpp"
#include "interop/connection.hpp"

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

/// Adds what `cleave tune` has found, if anything, as a variant that runs unless another was asked for.
void use_tuning(Request& request, const Options& options, const Catalogue& catalogue, const Device& device);

/// Adds it as one more of those that variants_to_run gives.
void include_tuning(Request& request, const Options& options, const Catalogue& catalogue,
                    const Device& device);

/// Where users' code is tried before it runs on the device; null after --no-trial.
std::shared_ptr<Trial> trial_for(const Options& options, const Device& device);

/// To standard error.
void print_remarks(const Input& input);
void print_warnings(const Names& warnings);

/// The variant that was asked for, or else all of them.
Names variants_to_run(const Request& request);

/// Throws if they are the same device.
void require_rivals(const Device& one, const Device& other);

/// The device that was asked for, tied to the current GL context in the way that was asked for.
Connection connect_as_asked(const Options& options, const std::vector<Device>& devices,
                            const Catalogue& catalogue);

}  // namespace cleave
