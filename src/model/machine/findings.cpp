#include "model/machine/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleave::model {
namespace {

std::string_view verb_of(AccessKind kind) {
    return kind == AccessKind::Read ? "reads" : kind == AccessKind::Write ? "writes" : "atomically updates";
}

std::string element_text(const Memory& memory, std::int64_t offset) {
    if (memory.bytes == memory.element_bytes && offset >= 0 && std::cmp_less(offset, memory.bytes))
        return fmt::format("`{}`", memory.name);
    return fmt::format("element {:.0f} of `{}`",
                       std::floor(static_cast<double>(offset) / static_cast<double>(memory.element_bytes)),
                       memory.name);
}

std::string_view fence_of(const Memory& memory) {
    return memory.space == AddressSpace::Local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

std::string_view remedy_for(const Race& race) {
    const bool is_local = race.memory->space == AddressSpace::Local;
    if (race.earlier.kind >= AccessKind::Atomic && race.later.kind >= AccessKind::Atomic)
        return "the first gives it its starting value, so put a barrier(CLK_LOCAL_MEM_FENCE) between them";
    if (race.earlier.kind == AccessKind::Write && race.later.kind == AccessKind::Write &&
        (!is_local || race.earlier.line == race.later.line))
        return "give each work-item a place of its own, or use an atomic";
    if (race.earlier.line == race.later.line)
        return is_local ? "use an atomic, or put a barrier between all the reads and all the writes"
                        : "use an atomic, or write to another buffer than is read";
    if (is_local) return "put a barrier(CLK_LOCAL_MEM_FENCE) between them";
    return "a barrier orders only one work-group, so cut the kernel in two, or compute the value again";
}

}  // namespace

bool Findings::has(Finding::Kind kind, Line line) const {
    return std::ranges::any_of(findings_, [&](const Finding& finding) {
        return finding.kind == kind && finding.location == lines_[line];
    });
}

std::string Findings::item_text(Extent id) const {
    return shape_.items[1] == 1 ? fmt::format("work-item {}", id[0])
                                : fmt::format("work-item ({}, {})", id[0], id[1]);
}

Origin Findings::origin_of_unwritten(Line line, const std::string& name, std::size_t lane) {
    const auto is_same = [&](const auto& read) { return read.first == line && read.second == name; };
    const std::size_t index = std::ranges::find_if(unwritten_reads_, is_same) - unwritten_reads_.begin();
    if (index == unwritten_reads_.size()) unwritten_reads_.emplace_back(line, name);
    return static_cast<Origin>((index + 1) * origin::first_unwritten_read + lane);
}

void Findings::add_unwritten_use(Origin origin, Line line, std::string_view use) {
    const auto& [read_line, name] = unwritten_reads_.at(origin / origin::first_unwritten_read - 1);
    if (has(Finding::Kind::UnwrittenRead, read_line)) return;
    const Extent item = shape_.global_id(group_, origin % origin::first_unwritten_read);
    findings_.push_back(
        {Finding::Kind::UnwrittenRead,
         lines_[read_line],
         {item},
         fmt::format("{} reads `{}` where it was never written, and that value {}{}; it can be "
                     "anything on a GPU, so set it first",
                     item_text(item), name, use,
                     line == read_line || lines_[line].file.starts_with('<')
                         ? ""
                         : " at " + lines_[line].short_text())});
}

void Findings::add_overrun(Line line, std::size_t lane, const Memory* memory, std::int64_t offset,
                           bool is_write) {
    if (has(Finding::Kind::OutOfBounds, line)) return;
    const Extent item = shape_.global_id(group_, lane);
    const std::string place = memory == nullptr
                                  ? "through a pointer that points to nothing"
                                  : fmt::format("{}, which has {}", element_text(*memory, offset),
                                                memory->bytes / memory->element_bytes);
    findings_.push_back(
        {Finding::Kind::OutOfBounds,
         lines_[line],
         {item},
         fmt::format("out of bounds: {} {} {}", item_text(item), is_write ? "writes" : "reads", place)});
}

void Findings::add_bad_index(Line line, std::size_t lane, const std::string& array, std::int64_t index,
                             std::size_t count) {
    if (has(Finding::Kind::OutOfBounds, line)) return;
    const Extent item = shape_.global_id(group_, lane);
    findings_.push_back(
        {Finding::Kind::OutOfBounds,
         lines_[line],
         {item},
         fmt::format("out of bounds: {} uses the index {} in `{}`, where it may run from 0 to {}",
                     item_text(item), index, array, count - 1)});
}

void Findings::add_divergent_barrier(Line barrier, std::size_t waiting, std::size_t missing, Line cause,
                                     bool has_returned) {
    const Line line = has_returned ? cause : barrier;
    if (has(Finding::Kind::DivergentBarrier, line)) return;
    const Extent absent = shape_.global_id(group_, missing), present = shape_.global_id(group_, waiting);
    const std::string what =
        has_returned ? fmt::format("{} leaves at this `return`, while {} waits for it at the barrier at {}",
                                   item_text(absent), item_text(present), lines_[barrier].short_text())
                     : fmt::format("{} waits at this barrier, but {} goes another way at {}",
                                   item_text(present), item_text(absent), lines_[cause].short_text());
    findings_.push_back({Finding::Kind::DivergentBarrier,
                         lines_[line],
                         {absent, present},
                         what + "; the whole work-group must reach the same barrier, or a GPU may hang"});
}

void Findings::add_missing_wait(Line line, std::size_t lane, Target target, bool is_write, Line copy) {
    if (has(Finding::Kind::Race, line)) return;
    const Extent item = shape_.global_id(group_, lane);
    findings_.push_back(
        {Finding::Kind::Race,
         lines_[line],
         {item},
         fmt::format("a data race in local memory: {} {} {} while the copy at {} may still be running; call "
                     "wait_group_events with its event first",
                     item_text(item), is_write ? "writes" : "reads",
                     element_text(*target.memory, static_cast<std::int64_t>(target.offset)),
                     lines_[copy].short_text())});
}

void Findings::add_race(const Race& race) {
    const Memory& memory = *race.memory;
    const Extent first = shape_.global_id(race.earlier.group, race.earlier.lane),
                 second = shape_.global_id(race.later.group, race.later.lane);
    const auto where = [&](Line line, Line here) {
        return line == here ? "here" : "at " + lines_[line].short_text();
    };
    const auto accesses = [&](Line here) {
        return fmt::format("{} {} {} {}, and {} {} it {}", item_text(first), verb_of(race.earlier.kind),
                           element_text(memory, static_cast<std::int64_t>(race.offset)),
                           where(race.earlier.line, here), item_text(second), verb_of(race.later.kind),
                           where(race.later.line, here));
    };
    // If two work-items write one place of the result, a fence would only hide the mistake.
    const bool overwrites = memory.space == AddressSpace::Global && race.earlier.kind == AccessKind::Write &&
                            race.later.kind == AccessKind::Write;
    if (const Line barrier = race.unfenced_barrier; barrier != no_line && !overwrites)
        return add_if_new(
            findings_, {Finding::Kind::WrongFence,
                        lines_[barrier],
                        {first, second},
                        fmt::format("this barrier has the wrong fence, which leaves a data race: {}; add {}",
                                    accesses(barrier), fence_of(memory))});
    add_if_new(findings_, {Finding::Kind::Race,
                           lines_[race.later.line],
                           {first, second},
                           fmt::format("a data race in {} memory: {}, in either order; {}",
                                       name_of(memory.space), accesses(race.later.line), remedy_for(race))});
}

}  // namespace cleave::model
