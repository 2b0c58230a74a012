#include "player/probe_history.hpp"

#include <utility>

namespace cleave {

void ProbeHistory::follow(ProbeRecorder* recorder) {
    constexpr double kept_seconds = 10;
    constexpr std::size_t max_rows = 10'001;  // enough for the highest step rate
    if (recorder == nullptr) {
        *this = {};
        return;
    }
    if (columns_ != recorder->columns()) {
        columns_ = recorder->columns();
        rows_.clear();
    }
    for (ProbeRow& row : recorder->take_arrived()) {
        drop_from(row.number);
        while (!rows_.empty() && (rows_.size() >= max_rows || rows_.front().time < row.time - kept_seconds))
            rows_.pop_front();
        rows_.push_back(std::move(row));
    }
}

void ProbeHistory::drop_from(std::int64_t number) {
    while (!rows_.empty() && rows_.back().number >= number) rows_.pop_back();
}

}  // namespace cleave
