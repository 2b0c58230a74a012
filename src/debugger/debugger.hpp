#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "debugger/pixel_trace.hpp"
#include "engine/engine.hpp"

namespace cleave {

class Debugger {
public:
    explicit Debugger(Engine& /*engine*/) {}
    Request without_printing(Request request) { return request; }
    Request showing(const Request& /*request*/, const ShownVariable& /*variable*/) {
        throw Error("Variables cannot be shown yet.");
    }
    void follow(const Request& /*request*/, const std::shared_ptr<PreparedRun>& /*running*/) {}
    std::optional<PixelTrace> trace(const TraceQuery& query, const FrameInputs& /*frame_inputs*/,
                                    bool /*may_build*/, const std::stop_token& /*stop*/) {
        return PixelTrace{.file = query.file, .note = "Code cannot be traced yet."};
    }
};

}  // namespace cleave
