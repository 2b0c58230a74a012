#pragma once

#include <span>

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// The commands of one frame, as `bench` runs it: of several, the one of median length.
CommandTimeline record_timeline(Engine& engine, Request request);

struct NamedTimeline {
    std::string name;
    CommandTimeline timeline;
};

/// JSON in Chrome's trace event format, with a process for each timeline.
std::string chrome_trace(std::span<const NamedTimeline> timelines, const std::string& device);

}  // namespace cleave
