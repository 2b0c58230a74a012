#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "chain/differences.hpp"
#include "chain/displaced_values.hpp"
#include "chain/edits.hpp"
#include "chain/merge.hpp"
#include "core/error.hpp"
#include "platform/file_watch.hpp"
#include "session/code/source_files.hpp"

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
    std::vector<Draft> drafts;    ///< the editor's unsaved texts of the chain's files
    bool has_chain_edits = true;  ///< if this is false, the drafts are all the work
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
    Document(const Catalogue& catalogue, std::string pipeline, Strings settings = {}, std::string preset = {},
             std::shared_ptr<SourceFiles> open_files = std::make_shared<SourceFiles>());

    /// Returns the editor's files. The document reads their running texts in place of the files on disk.
    const std::shared_ptr<SourceFiles>& open_files() const { return reading_->open_files; }
    void use_open_files(std::shared_ptr<SourceFiles> open_files) {
        reading_->open_files = std::move(open_files);
    }
    /// Returns the paths of the user's kernels, headers and chains that it has ever read, by their
    /// `source_key`. Their unsaved texts are stored with its work, even if the chain no longer uses them.
    const std::map<std::string, std::string>& files() const { return reading_->paths; }
    void add_file(const std::string& path) { reading_->paths.emplace(source_key(path), path); }

    /// Returns a copy that reads `texts` in place of their files when it is reloaded. It has no undo history
    /// and shares nothing with this document, so another thread may use it.
    Document preview(SourceTexts texts) const;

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

    /// Makes the stages that use the file `from` use `to` instead. If `from` is the pipeline itself, `to`
    /// becomes the pipeline. Otherwise this is an edit.
    void use_file(const std::string& from, const std::string& to);

    bool files_have_changed() {
        return reading_->watch.has_changed() || open_files()->running_revision() != running_revision_;
    }
    void reload();

    bool has_conflict() const { return current_.overruled.has_value(); }
    /// Returns a sentence for each conflict that the user has to resolve.
    Strings conflicts() const {
        return current_.overruled ? differences(*current_.overruled, chain()) : Strings{};
    }
    /// Resolves every conflict in favour of one side. MergeSide::Mine is the user's edits. This can be
    /// undone.
    void resolve_conflicts(MergeSide winner);

    /// Returns whether anything is unsaved, in the chain or in the text of one of its files.
    bool is_modified() const { return has_chain_edits() || !files_with_edits().empty(); }
    bool has_chain_edits() const {
        return is_gone_ || !stale_settings_.empty() || has_conflict() || !same_chain(chain(), saved_);
    }

    /// Returns a number that increases whenever the document may have changed.
    std::uint64_t revision() const { return revision_; }

    UnsavedWork unsaved_work() const;

    /// Merges the work into the chain as one edit. If the work has no base, every difference from the file is
    /// a conflict. Restore its drafts to the open files first.
    void restore(const UnsavedWork& work);

    /// Saves the chain, and makes `path` the document's file. The files are reloaded first. If that leaves a
    /// conflict, nothing is written and the result is false.
    bool save(const std::string& path);

private:
    /// One version of the chain in the undo history.
    struct Version {
        Chain chain;
        std::optional<Chain> overruled;  // the chain as it would be if the user's edits won every conflict
        DisplacedValues displaced;

        /// Returns this version with its changes since `base` applied to `now` instead.
        Version rebased(const Chain& base, const Chain& now, const ReloadStage& reload) const;
        /// Does the same after a reload, and keeps the values that the new kernels do not take.
        Version reloaded(const Chain& base, const Chain& now, const ReloadStage& reload, bool is_text_new,
                         bool takes_file) const;
    };

    /// Where the document gets its files, and what it has seen of them. Copies of a document share this.
    struct Reading {
        std::shared_ptr<SourceFiles> open_files;
        SourceTexts previewed;
        FileWatch watch;
        std::map<std::string, std::string> paths, kernel_texts;  // by `source_key`

        /// Returns the text that stands in for a file, or null if there is none.
        const std::string* unsaved_text(const std::string& path) const;
        std::string read(const std::string& path);
    };

    std::vector<const SourceFile*> files_with_edits() const;
    void change_to(Version version);
    void move_in_history(std::vector<Version>& from, std::vector<Version>& to);
    void open();
    void merge();
    void require_text_can_move_to(const std::string& path) const;
    void leave_file();
    void adopt_saved(const Chain& saved);
    void set_warnings(const Strings& stale);
    bool is_file_gone() const;
    ReloadStage stage_reloader() const;

    std::shared_ptr<Reading> reading_;
    Catalogue catalogue_;  // it reads through `reading_`
    std::string pipeline_, preset_, text_;
    std::optional<Error> error_;
    Strings settings_, warnings_;
    Strings stale_settings_;  // settings in the file that its kernels no longer accept
    Version current_;
    Chain on_disk_;  // the chain exactly as its files have it
    Chain saved_;    // the same with the command line's settings; edits are relative to this
    std::vector<Version> undo_stack_, redo_stack_;
    std::uint64_t revision_ = 0, running_revision_ = 0;
    bool has_opened_ = false;
    bool is_gone_ = false;  // the chain's file was deleted, so its last text is used instead
    bool in_gesture_ = false;
};

}  // namespace cleave
