#pragma once

#include <filesystem>

#include "engine/session.hpp"

namespace cleave {

/// Keeps a session's unsaved chains on disk as they change, and finds those that an earlier run left.
/// Trouble with its folder costs only this service, and is never an error.
class Recovery {
public:
    explicit Recovery(const std::filesystem::path& folder);

    /// Under $XDG_STATE_HOME.
    static std::filesystem::path usual_folder();

    /// The names of the chains that the latest such run left; empty if there is none.
    Names offer() const;

    void restore(Session& session);
    void discard();

    /// Writes only if something has changed.
    void keep(const Session& session);

    /// At an orderly exit. Sliders moved on a built-in or a lone kernel are then no work to ask about.
    void keep_at_exit(const Session& session);

private:
    void write(const Session& session, const std::vector<const Document*>& documents);

    struct Work {
        std::filesystem::path file;
        Names inputs;
        std::vector<std::pair<std::string, std::string>> chains;  // each pipeline, and its text
    };

    std::filesystem::path own_file_;
    Work offered_;
    std::string written_;
};

}  // namespace cleave
