#pragma once

#include <span>
#include <string>

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Returns the commands of one frame, run as in `cleave bench`. Several frames are recorded, and the one of
/// median length is returned.
CommandTimeline record_timeline(Engine& engine, Request request);

/// A timeline, and the name that it has in a trace.
struct NamedTimeline {
    std::string name;
    CommandTimeline timeline;
};

/// Returns JSON in Chrome's trace event format, with a process for each timeline.
std::string chrome_trace(std::span<const NamedTimeline> timelines, const std::string& device);

}  // namespace cleave
