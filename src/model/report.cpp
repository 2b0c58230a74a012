#include "model/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave::model {

double Counts::active_lanes() const {
    return operations == 0
               ? 1
               : static_cast<double>(lane_operations) / static_cast<double>(operations * warp_size);
}

double Counts::coalescing() const {
    return bytes_moved == 0 ? 1 : static_cast<double>(bytes_asked) / static_cast<double>(bytes_moved);
}

Counts& Counts::operator+=(const Counts& other) {
    operations += other.operations;
    lane_operations += other.lane_operations;
    global_accesses += other.global_accesses;
    local_accesses += other.local_accesses;
    bytes_asked += other.bytes_asked;
    bytes_moved += other.bytes_moved;
    bank_conflicts = std::max(bank_conflicts, other.bank_conflicts);
    avoidable_conflicts = std::max(avoidable_conflicts, other.avoidable_conflicts);
    return *this;
}

std::string percentage(double share, int decimals) {
    const double scale = std::pow(10, decimals);
    return fmt::format("{:g}%", std::floor(100 * scale * share + 1e-9) / scale);
}

std::string_view name_of(Finding::Kind kind) {
    constexpr std::array<std::string_view, 5> names{"race", "wrong_fence", "divergent_barrier",
                                                    "unwritten_read", "out_of_bounds"};
    return names.at(static_cast<std::size_t>(kind));
}

void add_if_new(std::vector<Finding>& findings, const Finding& finding) {
    const auto is_same = [&](const Finding& known) {
        return known.kind == finding.kind && known.location == finding.location;
    };
    if (std::ranges::none_of(findings, is_same)) findings.push_back(finding);
}

std::vector<Finding> Report::findings() const {
    std::vector<Finding> all;
    for (const KernelReport& kernel : kernels)
        for (const Finding& finding : kernel.findings) add_if_new(all, finding);
    return all;
}

Diagnostics Report::not_checked() const {
    Diagnostics all;
    for (const KernelReport& kernel : kernels)
        if (kernel.not_checked && std::ranges::count(all, *kernel.not_checked) == 0)
            all.push_back(*kernel.not_checked);
    return all;
}

}  // namespace cleave::model
