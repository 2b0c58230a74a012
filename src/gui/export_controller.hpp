#pragma once

#include "gui/state.hpp"
#include "player/session_set.hpp"
#include "render/background_export.hpp"

namespace cleave {

/// Writes what the window shows to a still or a clip, one at a time, while the window goes on.
class ExportController {
public:
    ExportController(const Catalogue& catalogue, SessionSet& sessions)
        : catalogue_(catalogue), sessions_(sessions) {}

    /// A still is the frame that is shown. A clip is all of an input video, or else goes on from that frame.
    void begin(const ui::Export& wanted);
    void cancel();

    /// The file's name, once, when it is written. Throws if that failed.
    std::optional<std::string> take_finished();

    bool is_busy() const { return export_.has_value(); }

    /// Empty if it is idle.
    std::string progress() const;

private:
    const Catalogue& catalogue_;
    SessionSet& sessions_;

    std::string path_;
    std::optional<BackgroundExport> export_;
};

}  // namespace cleave
