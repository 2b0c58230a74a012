#pragma once

#include "engine/engine.hpp"
#include "session/inspection.hpp"

namespace cleave {

/// Reads and measures the true values behind the window's picture. The window's own run keeps only RGBA8,
/// so this one computes the picture again, when asked and only as often as it changes.
class PixelInspector {
public:
    PixelInspector(const Catalogue& catalogue, Executor& executor, Engine& engine)
        : catalogue_(catalogue), executor_(executor), engine_(engine) {}

    /// Later queries are about this, and its simulation as it then stands.
    void turn_to(Request request, const PreparedRun& running);

    InspectionResult answer(const InspectionQuery& query, FrameInputs frame_inputs);

private:
    const Catalogue& catalogue_;
    Executor& executor_;
    Engine& engine_;
    std::optional<Request> request_;
    std::shared_ptr<PreparedRun> native_;
    bool is_stale_ = true;
    std::uint32_t frame_ = 0;
    std::optional<Histogram> histogram_;
};

}  // namespace cleave
