#pragma once

#include <span>

#include "core/measurements.hpp"
#include "engine/engine.hpp"

namespace cleave {

/// The commands of one frame, as `bench` runs it: of several, the one of median length.
Passages record_timeline(Engine& engine, Request request);

struct NamedTimeline {
    std::string name;
    Passages timeline;
};

/// JSON in Chrome's trace event format, with a process for each timeline.
std::string chrome_trace(std::span<const NamedTimeline> timelines, const std::string& device);

}  // namespace cleave
