#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "chain/differences.hpp"
#include "chain/edits.hpp"
#include "chain/merge.hpp"
#include "core/error.hpp"
#include "platform/file_watch.hpp"

namespace cleave {

/// A chain's unsaved edits, as TOML. The texts give kernels' paths relative to the chain's file, or as
/// absolute paths if the chain has no file.
struct UnsavedWork {
    std::string pipeline, text;
    std::optional<std::string> base;       ///< the text of the chain's file that the edits were made to
    std::optional<std::string> overruled;  ///< the user's side of a conflict with the file, if there is one
    /// The kernels' source code by absolute path. It is used if a kernel's file is gone when the work is
    /// restored.
    std::map<std::string, std::string> sources;
};

/// A chain that the user is editing. The document opens it from its files, records edits for undo, reloads it
/// when the files change, and saves it.
///
/// Whenever the files change, they are merged with the user's edits and with every version in the undo
/// history. In a conflict the files win for now, and the user's side is kept until the user chooses.
class Document {
public:
    /// `preset` and `settings` mean the same as --preset and --set. If the files have a mistake, `error`
    /// returns it, and the chain just copies its input until the files are fixed.
    Document(const Catalogue& catalogue, std::string pipeline, Strings settings = {},
             std::string preset = {});

    const std::string& pipeline() const { return pipeline_; }
    const Chain& chain() const { return current_.chain; }

    /// Returns the error from the last attempt to read the files, if it failed.
    const std::optional<Error>& error() const { return error_; }
    /// Returns the warnings from the last reload.
    const Strings& warnings() const { return warnings_; }
    bool has_opened() const { return has_opened_; }

    /// Applies a change from the command line. Like `settings`, it does not count as unsaved work. Call it
    /// before any edit.
    void add_setting(const Edit& edit) {
        current_.chain = saved_ = edited(chain(), edit, catalogue_.stage_finder());
    }

    /// Applies an edit. All edits up to the next `end_gesture` are undone together, so that dragging a slider
    /// counts as one.
    void edit(const Edit& edit);
    void end_gesture() { in_gesture_ = false; }
    void undo() { move_in_history(undo_stack_, redo_stack_); }
    void redo() { move_in_history(redo_stack_, undo_stack_); }
    bool can_undo() const { return !undo_stack_.empty(); }
    bool can_redo() const { return !redo_stack_.empty(); }

    bool files_have_changed() { return watch_->has_changed(); }
    void reload();

    bool has_conflict() const { return current_.overruled.has_value(); }
    /// Returns a sentence for each conflict that the user has to resolve.
    Strings conflicts() const {
        return current_.overruled ? differences(*current_.overruled, chain()) : Strings{};
    }
    /// Resolves every conflict in favour of one side. MergeSide::Mine is the user's edits. This can be
    /// undone.
    void resolve_conflicts(MergeSide winner);

    bool is_modified() const {
        return is_gone_ || !stale_settings_.empty() || has_conflict() || !same_chain(chain(), saved_);
    }

    /// Returns a number that increases whenever the document may have changed.
    std::uint64_t revision() const { return revision_; }

    UnsavedWork unsaved_work() const;

    /// Merges the work into the chain as one edit. If the work has no base, every difference from the file is
    /// a conflict.
    void restore(const UnsavedWork& work);

    /// Saves the chain, and makes `path` the document's file. The files are reloaded first. If that leaves a
    /// conflict, nothing is written and the result is false.
    bool save(const std::string& path);

private:
    /// One version of the chain in the undo history.
    struct Version {
        Chain chain;
        std::optional<Chain> overruled;  // the chain as it would be if the user's edits won every conflict

        /// Returns this version with its changes since `base` applied to `now` instead.
        Version rebased(const Chain& base, const Chain& now, const ReloadStage& reload) const;
    };

    void change_to(Version version);
    void move_in_history(std::vector<Version>& from, std::vector<Version>& to);
    void open();
    void merge();
    void adopt_saved(const Chain& saved);
    void set_warnings(const Strings& stale);
    bool is_file_gone() const;
    ReloadStage stage_reloader() const;

    std::shared_ptr<FileWatch> watch_ = std::make_shared<FileWatch>();
    std::shared_ptr<std::map<std::string, std::string>> sources_ =
        std::make_shared<std::map<std::string, std::string>>();
    // This catalogue adds each file that it reads to `watch_`, and each kernel's text to `sources_`.
    Catalogue catalogue_;
    std::string pipeline_, preset_, text_;
    std::optional<Error> error_;
    Strings settings_, warnings_;
    Strings stale_settings_;  // settings in the file that its kernels no longer accept
    Version current_;
    Chain on_disk_;  // the chain exactly as its files have it
    Chain saved_;    // the same with the command line's settings; edits are relative to this
    std::vector<Version> undo_stack_, redo_stack_;
    std::uint64_t revision_ = 0;
    bool has_opened_ = false;
    bool is_gone_ = false;  // the chain's file was deleted, so its last text is used instead
    bool in_gesture_ = false;
};

}  // namespace cleave
