#pragma once

#include <vector>

#include "model/frame/loaded_kernel.hpp"

namespace cleave::model {

/// Gathers what the model sees of one launch, over all the times that it occurs in a frame.
class LaunchTally {
public:
    LaunchTally(const Plan& plan, std::size_t launch);

    /// Adds a machine's counts and findings.
    void add(const ModelKernel& kernel, const Machine& machine, std::uint64_t groups_run);
    /// Notes why the launch was not checked, unless there is a reason already.
    void refuse(const std::optional<SourceLocation>& location, std::string_view reason,
                bool is_too_long = false);

    bool has_findings() const { return !report_.findings.empty(); }
    KernelReport report() const;

private:
    KernelReport report_;
    std::vector<SourceLocation> locations_;
    std::vector<LineCounts> lines_;
};

/// Returns a machine's findings, with its races. Those that the kernel's own locks may order are left out.
std::vector<Finding> findings_of(const Machine& machine);

/// Says why the model stopped, in a clause.
std::string reason_for(const Stopped& stopped);

}  // namespace cleave::model
