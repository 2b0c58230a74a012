#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "model/report.hpp"

namespace cleave::model {

/// Gathers the faults of one chain over several variants, sizes and settings.
class FaultSearch {
public:
    /// The engine must outlive this.
    explicit FaultSearch(Engine& engine) : engine_(engine) {}

    /// Models the request, and again as a CPU gets it if it has kernels that are only for a CPU. A `setting`,
    /// such as "radius = 9", is named in any new finding.
    void search(const Request& request, const std::string& setting = {});
    void add(const Report& report, const std::string& setting = {});

    /// Returns how many kernels the model has finished, whole or as a sample, at some size.
    std::size_t kernels_checked() const { return checked_.size(); }
    bool has_sampled() const { return has_sampled_; }
    const std::vector<Finding>& findings() const { return findings_; }
    /// Returns why kernels were not checked. It leaves out one that was too long at some size, but ended at
    /// another.
    Diagnostics not_checked() const;

private:
    Engine& engine_;
    bool has_sampled_ = false;
    std::vector<Finding> findings_;
    std::map<std::pair<std::string, Strings>, Diagnostic> unchecked_;  // by kernel and stages
    std::set<std::pair<std::string, Strings>> checked_, refused_;
};

/// Throws a CodeError that lists the findings, if there are any.
void require_no_findings(const std::vector<Finding>& findings);

}  // namespace cleave::model
