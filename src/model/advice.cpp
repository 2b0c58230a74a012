#include "model/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleave::model {
namespace {

/// A smaller loss is not worth a learner's attention.
constexpr double least_loss = 0.02;

double share_of(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string_view verb_for(const AccessPattern& access) {
    return access.is_write ? "write" : "read";
}

std::string cause_of_waste(const AccessPattern& access, const KernelReport& kernel) {
    const auto apart = static_cast<std::size_t>(std::abs(access.stride.value_or(0)));
    const std::string action = fmt::format("{} `{}`", verb_for(access), access.memory);
    if (access.lanes * access.bytes < sector_bytes)
        return fmt::format("too few of a warp's lanes {} to fill a sector; let more of them do it at once",
                           action);
    if (kernel.group_size[0] * access.bytes < sector_bytes && kernel.group_size[1] > 1 &&
        kernel.items[0] >= warp_size)
        return fmt::format(
            "a warp spans many rows of a work-group that is only {} wide; use a `group_size` that is {} wide",
            kernel.group_size[0], warp_size);
    if (!access.stride)
        return fmt::format(
            "the lanes {} at scattered places; order the data or the work so that neighbours use "
            "neighbouring elements",
            action);
    if (apart <= access.bytes)
        return fmt::format(
            "the lanes {} in runs that begin or end within a sector; make the runs longer, or start them at "
            "a multiple of {} bytes",
            action, sector_bytes);
    if (apart <= 2 * sector_bytes)
        return fmt::format(
            "neighbouring lanes {} {} bytes apart, and use {}; give neighbouring lanes neighbouring "
            "elements, or if the rest is other fields, store each in a plane of its own",
            action, apart, access.bytes);
    return fmt::format(
        "neighbouring lanes {} {} bytes apart; let neighbours in x go along a row, or in a plain kernel turn "
        "the data in a "
        "tile of local memory",
        action, apart);
}

/// The text has a place for the percentage of idle lanes.
std::string_view words_on(Split split) {
    switch (split) {
        case Split::AtEdge:
            return "This test of the bounds idles {:.0f}% of the kernel's lanes, because the picture does "
                   "not fill its last groups; keep it, as that share falls when the picture grows.";
        case Split::InTwoRuns:
            return "A group's first lanes go one way here and the rest another, which idles {:.0f}% of the "
                   "kernel's lanes; split at a multiple of 32, or give each work-item more to do elsewhere, "
                   "such as several elements to add before a tree.";
        case Split::Loop:
            return "A warp's lanes leave this loop at different times, which idles {:.0f}% of the kernel's "
                   "lanes; give neighbouring work-items equal amounts of work.";
        default:
            return "A warp's lanes go different ways at this branch, which idles {:.0f}% of the kernel's "
                   "lanes; arrange the work so that neighbours agree, or compute short ways together and "
                   "`select` one.";
    }
}

}  // namespace

Advisor::Advice Advisor::on_branch(const LineCounts& line) const {
    const double loss = share_of(line.idled_lanes, kernel_.counts.operations * warp_size);
    return {loss, fmt::format(fmt::runtime(words_on(line.split)), 100 * loss)};
}

// An access that only begins within a sector still uses four fifths of what it moves, and a cache hides the
// rest.
Advisor::Advice Advisor::on_global_access(const LineCounts& line) const {
    constexpr double good_enough = 0.79;
    const Counts& counts = line.counts;
    if (counts.coalescing() >= good_enough) return {};
    return {share_of(counts.bytes_moved - counts.bytes_asked, kernel_.counts.bytes_moved),
            fmt::format("Only {} of the bytes moved here are used, because {}.",
                        percentage(counts.coalescing()), cause_of_waste(line.worst_global, kernel_))};
}

Advisor::Advice Advisor::on_local_access(const LineCounts& line) const {
    const AccessPattern& access = line.worst_local;
    if (access.cost == 0) return {};
    const std::size_t words = std::abs(access.stride.value_or(0)) / bank_bytes;
    const std::string_view remedy =
        words % 2 == 1 && kernel_.group_size[0] < warp_size && kernel_.group_size[1] > 1
            ? "a warp spans several rows of this narrow work-group, which meet in a bank, so use a "
              "`group_size` that is 32 wide"
        : words >= bank_count && access.lanes == warp_size
            ? "pad each row with one unused element, so that the step is odd"
        : words >= 2
            ? "let neighbouring lanes use neighbouring elements, or pad the array so that their step is odd"
            : "change the index, or pad the array, so that a warp's lanes fall in different banks";
    return {std::max(least_loss, share_of(line.counts.local_accesses, kernel_.counts.local_accesses) *
                                     (1 - share_of(1, access.cost))),
            fmt::format("Lanes {} {} different words of `{}` in one bank, and so take turns; {}.",
                        verb_for(access), access.cost, access.memory, remedy)};
}

Advisor::Advice Advisor::on_launch() const {
    std::uint64_t idle = kernel_.counts.operations * warp_size - kernel_.counts.lane_operations;
    for (const LineCounts& line : lines_) idle -= std::min(idle, line.idled_lanes);
    const double loss = share_of(idle, kernel_.counts.operations * warp_size);
    const auto [width, height] = kernel_.group_size;
    if (const std::size_t items = kernel_.items[0] * kernel_.items[1]; items < warp_size)
        return {
            loss,
            fmt::format(
                "The launch has only {} work-item{}, and a warp has {} lanes; divide the work among more.",
                items, items == 1 ? "" : "s", warp_size)};
    if (width * height % warp_size != 0)
        return {loss, fmt::format("Groups of {}x{} leave {:.0f}% of the lanes without a work-item; use a "
                                  "`group_size` with a multiple of {}.",
                                  width, height, 100 * loss, warp_size)};
    return {loss, fmt::format("Rows of {} work-items leave {:.0f}% of the lanes without one; launch a "
                              "multiple of {} across, or use one dimension.",
                              kernel_.items[0], 100 * loss, warp_size)};
}

Advisor::Advice Advisor::worst_of(std::size_t line) const {
    if (kernel_.stages.empty() || locations_[line].file.starts_with('<'))
        return {};  // the user cannot change the code that cleave writes
    const LineCounts& counts = lines_[line];
    return std::ranges::max({on_global_access(counts), on_local_access(counts), on_branch(counts)}, {},
                            &Advice::loss);
}

std::string Advisor::for_line(std::size_t line) const {
    const Advice advice = worst_of(line);
    return advice.loss >= least_loss ? advice.text : "";
}

std::string Advisor::for_kernel() const {
    if (kernel_.counts.operations == 0) return "The model ran none of this kernel.";
    if (kernel_.stages.empty()) return "cleave adds this launch, so there is nothing to change in it.";
    Advice worst = on_launch();
    for (std::size_t i = 0; i < lines_.size(); ++i)
        if (const Advice advice = worst_of(i); advice.loss > worst.loss)
            worst = {advice.loss, fmt::format("{}: {}", locations_[i].short_text(), advice.text)};
    if (worst.loss < least_loss && kernel_.not_checked)
        return "The model could not finish this kernel, and has no advice on the part that it ran.";
    return worst.loss >= least_loss
               ? worst.text
               : "No line loses enough lanes, bytes or turns at the banks to be worth a change.";
}

}  // namespace cleave::model
