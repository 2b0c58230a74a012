#pragma once

#include <optional>
#include <string>

#include "gui/actions.hpp"
#include "player/session_set.hpp"
#include "render/background_export.hpp"

namespace cleave {

/// An ExportController writes what the window shows to a still or a clip. It runs one export at a time, in
/// the background.
class ExportController {
public:
    ExportController(const Catalogue& catalogue, SessionSet& sessions)
        : catalogue_(catalogue), sessions_(sessions) {}

    /// Starts an export. A still is the frame on screen. A clip covers the whole input video or, if there is
    /// none, starts at that frame. Errors go to the session's messages.
    void begin(const ui::Export& wanted);
    void cancel();

    /// Returns the file's path once, when the export has finished. Throws if the export failed.
    std::optional<std::string> take_finished();

    bool is_busy() const { return export_.has_value(); }

    /// Returns a line of text about the running export, or an empty string if there is none.
    std::string progress() const;

private:
    const Catalogue& catalogue_;
    SessionSet& sessions_;

    std::string path_;
    std::optional<BackgroundExport> export_;
};

}  // namespace cleave
