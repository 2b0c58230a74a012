#pragma once

#include <deque>
#include <vector>

#include "runtime/probe_recorder.hpp"

namespace cleave {

/// Keeps the last ten seconds of a chain's probes, for their charts.
class ProbeHistory {
public:
    /// Takes the rows that the recorder has brought to the host. A null recorder empties the history. If the
    /// run has gone back in time, the rows that it had recorded from then on are dropped.
    void follow(ProbeRecorder* recorder);

    /// Drops the rows of that step or frame and all later ones.
    void drop_from(std::int64_t number);

    const std::vector<ProbeColumn>& columns() const { return columns_; }
    const std::deque<ProbeRow>& rows() const { return rows_; }

private:
    std::vector<ProbeColumn> columns_;
    std::deque<ProbeRow> rows_;
};

}  // namespace cleave
