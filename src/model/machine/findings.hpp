#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/machine/race_detector.hpp"

namespace cleave::model {

/// Collects a launch's faults, and puts each into words. It keeps the first of each kind on each line.
class Findings {
public:
    /// The lines must outlive this.
    Findings(std::span<const SourceLocation> lines, const LaunchShape& shape)
        : lines_(lines), shape_(shape) {}

    void begin_group(Extent group) { group_ = group; }

    /// Returns the origin of what a lane reads from `name`, which was never written.
    Origin origin_of_unwritten(Line line, const std::string& name, std::size_t lane);
    /// `use` completes "its value …", as "decides a branch" does.
    void add_unwritten_use(Origin origin, Line line, std::string_view use);

    /// `memory` is null if the pointer points to nothing.
    void add_overrun(Line line, std::size_t lane, const Memory* memory, std::int64_t offset, bool is_write);
    void add_bad_index(Line line, std::size_t lane, const std::string& array, std::int64_t index,
                       std::size_t count);

    /// `missing` is a lane that does not reach the barrier, because of the `return` or the branch at `cause`.
    void add_divergent_barrier(Line barrier, std::size_t waiting, std::size_t missing, Line cause,
                               bool has_returned);
    /// The lane uses a place in the group's copy at the line `copy`, before the wait for that.
    void add_missing_wait(Line line, std::size_t lane, Target target, bool is_write, Line copy);
    void add_race(const Race& race);

    const std::vector<Finding>& all() const { return findings_; }

private:
    bool has(Finding::Kind kind, Line line) const;
    std::string item_text(Extent id) const;

    std::span<const SourceLocation> lines_;
    LaunchShape shape_;
    Extent group_{0, 0};
    std::vector<std::pair<Line, std::string>> unwritten_reads_;
    std::vector<Finding> findings_;
};

}  // namespace cleave::model
