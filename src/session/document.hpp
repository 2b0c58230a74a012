#pragma once

#include "catalogue/catalogue.hpp"
#include "chain/differences.hpp"
#include "chain/edits.hpp"
#include "chain/merge.hpp"
#include "platform/file_watch.hpp"

namespace cleave {

/// Edits that have not been saved, as TOML. The texts name kernels from the chain's own file, or by whole
/// paths if it has none.
struct UnsavedWork {
    std::string pipeline, text;
    std::optional<std::string> base;       ///< the chain's file as the edits knew it
    std::optional<std::string> overruled;  ///< `text`, as the panel's side of a clash has it
    /// The kernels' files by their whole paths, to read the texts with if any is gone by then.
    std::map<std::string, std::string> sources;
};

/// A chain as the user has it: opened from its files, edited with undo, kept up with those files, and saved.
///
/// Whenever the files change, the panel's edits are merged with them, and so is every step of the history.
/// Where the two clash it follows the files, and keeps the panel's side until the user chooses.
class Document {
public:
    /// `preset` and `settings` are as for --preset and --set. If the files have a mistake, it keeps that as
    /// its fault and passes its input through, until they are mended.
    Document(const Catalogue& catalogue, std::string pipeline, Strings settings = {},
             std::string preset = {});

    const std::string& pipeline() const { return pipeline_; }
    const Chain& chain() const { return current_.chain; }

    /// Why its files could not be read, the last time they changed.
    const std::optional<Error>& error() const { return error_; }
    /// What the user should know about the last reload.
    const Strings& warnings() const { return warnings_; }
    bool has_opened() const { return has_opened_; }

    /// Before any edit. Like `settings`, it is from the command line, and so no unsaved work.
    void add_setting(const Edit& edit) {
        current_.chain = saved_ = edited(chain(), edit, catalogue_.stage_finder());
    }

    /// Edits are undone together until `end_gesture`, so that a slider's drag is one.
    void edit(const Edit& edit);
    void end_gesture() { in_gesture_ = false; }
    void undo() { step_between(undone_to_, redone_to_); }
    void redo() { step_between(redone_to_, undone_to_); }
    bool can_undo() const { return !undone_to_.empty(); }
    bool can_redo() const { return !redone_to_.empty(); }

    bool files_have_changed() { return watch_->has_changed(); }
    void reload();

    bool has_clash() const { return current_.overruled.has_value(); }
    /// A sentence for each thing that the user is to choose about.
    Strings clashes() const {
        return current_.overruled ? differences(*current_.overruled, chain()) : Strings{};
    }
    /// Mine is the panel's side. It can be undone.
    void settle(MergeSide winner);

    bool is_modified() const {
        return is_gone_ || !stale_.empty() || has_clash() || !same_chain(chain(), saved_);
    }

    /// It grows whenever anything may have changed.
    std::uint64_t revision() const { return revision_; }

    UnsavedWork unsaved_work() const;

    /// Merges the work in, as one edit. If it has no base, all that differs from the file is a clash.
    void restore(const UnsavedWork& work);

    /// From then on it is that file's chain. It reloads first, and returns false, with nothing written, if
    /// there is a clash.
    bool save(const std::string& path);

private:
    struct Version {
        Chain chain;
        std::optional<Chain> overruled;  // the chain as it would be if the panel won every clash

        /// Its changes since `base`, made to `now` instead.
        Version rebased(const Chain& base, const Chain& now, const ReloadStage& reload) const;
    };

    void change_to(Version version);
    void step_between(std::vector<Version>& from, std::vector<Version>& to);
    void open();
    void merge();
    void adopt_saved(const Chain& saved);
    void warn_of(const Strings& stale);
    bool is_file_gone() const;
    ReloadStage stage_reloader() const;

    std::shared_ptr<FileWatch> watch_ = std::make_shared<FileWatch>();
    std::shared_ptr<std::map<std::string, std::string>> sources_ =
        std::make_shared<std::map<std::string, std::string>>();
    Catalogue catalogue_;  // which adds each file that it reads to the watch, and each kernel to the sources
    std::string pipeline_, preset_, text_;
    std::optional<Error> error_;
    Strings settings_, warnings_;
    Strings stale_;  // values in the file that its kernels no longer take
    Version current_;
    Chain filed_;  // as the files have it
    Chain saved_;  // that, with the settings
    std::vector<Version> undone_to_, redone_to_;
    std::uint64_t revision_ = 0;
    bool has_opened_ = false;
    bool is_gone_ = false;  // the chain's own file, whose last text stands in for it
    bool in_gesture_ = false;
};

}  // namespace cleave
