#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "engine/engine.hpp"
#include "session/inspection.hpp"

namespace cleave {

/// Reads and measures the exact values of the window's picture. The window's own run keeps only RGBA8, so the
/// inspector computes the picture again in its native format. It does so only on request, and only if the
/// picture has changed.
class PixelInspector {
public:
    PixelInspector(const Catalogue& catalogue, Executor& executor, Engine& engine)
        : catalogue_(catalogue), executor_(executor), engine_(engine) {}

    /// Makes later queries refer to this request, and to the simulation and the earlier frames of `running`.
    void set_request(Request request, const PreparedRun& running);

    InspectionResult answer(const InspectionQuery& query, FrameInputs frame_inputs);

private:
    std::vector<ArrayExcerpt> read_arrays(FrameInputs frame_inputs);

    const Catalogue& catalogue_;
    Executor& executor_;
    Engine& engine_;
    std::optional<Request> request_;
    std::shared_ptr<PreparedRun> native_;
    std::shared_ptr<FrameHistory> frame_history_;  // of the window's run
    bool is_stale_ = true;
    std::uint32_t frame_ = 0;
    std::optional<Histogram> histogram_;
    std::optional<std::vector<ArrayExcerpt>> arrays_;
    std::map<std::string, std::shared_ptr<PreparedRun>> earlier_runs_;  // of the stages in `arrays_`
    int state_changes_ = 0;  // of the simulation, when the picture was computed
};

}  // namespace cleave
