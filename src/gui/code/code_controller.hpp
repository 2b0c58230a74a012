#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gui/actions.hpp"
#include "gui/code/code_content.hpp"
#include "player/session_set.hpp"
#include "session/code/live_code.hpp"

namespace cleave {

/// A CodeController connects the editor to the active session. Each function that performs an action returns
/// a line for the status bar.
class CodeController {
public:
    CodeController(const Catalogue& catalogue, SessionSet& sessions)
        : catalogue_(catalogue), sessions_(sessions), live_code_(catalogue, sessions.pool()) {}

    /// Collects the checks, and runs checked code. Call this once a frame, before `content`.
    void refresh();
    ui::CodeContent content() const;
    /// Follows this frame's typing, and asks the session for what the editor wants to show.
    void apply(const ui::CodeQuery& query);
    bool is_working() const { return live_code_.is_working(); }

    std::string perform(const ui::CodeAction& action);
    enum class Saving { Code, CodeAndChains };
    /// Saves the edited files of the open chain. Returns whether all of them were saved.
    bool save_all(Saving what);
    /// Opens the editor on a file that has unsaved text, if there is one.
    void show_unsaved_text();

    /// Returns why the last save failed. It stays until it is dismissed or a save works, since the session's
    /// own error would be cleared by the next build.
    const std::optional<Error>& save_error() const { return save_error_; }
    void dismiss_save_error() { save_error_.reset(); }

private:
    Workspace& workspace() const { return sessions_.active().session.workspace(); }
    SourceFile& file_with_key(const std::string& key) const {
        return workspace().open_files().by_key().at(key);
    }
    void show(const SourceFile& file);
    void reload();
    void list_files();
    void find_running_problems();
    bool try_to_save(SourceFile& file);
    std::string save(const ui::SaveCode& wanted);
    std::string save_as(SourceFile& file, const std::string& path);
    std::string discard(SourceFile& file);
    void create(const ui::NewFile& wanted);

    const Catalogue& catalogue_;
    SessionSet& sessions_;
    LiveCode live_code_;
    std::vector<ChainFile> tabs_;
    Strings listed_for_;  // what `tabs_` depends on
    ui::CodeRequest request_;
    Diagnostics running_problems_;
    std::optional<Error> save_error_;
    bool is_shown_ = false;
};

}  // namespace cleave
