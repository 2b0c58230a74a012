#pragma once

#include "pipeline/edits.hpp"
#include "platform/watch.hpp"

namespace cleave {

/// A chain as the user has it: opened from its files, edited with undo, kept up with those files, and saved.
class Document {
public:
    /// `preset` and `settings` are as for --preset and --set. If the files have a mistake, it keeps that as
    /// its fault and passes its input through, until they are mended.
    Document(const Catalogue& catalogue, std::string pipeline, Names settings = {}, std::string preset = {});

    const std::string& pipeline() const { return pipeline_; }
    const Chain& chain() const { return chain_; }

    /// Why its files could not be read, the last time they changed.
    const std::string& fault() const { return fault_; }
    /// What the user should know about the last reload.
    const Names& warnings() const { return warnings_; }
    bool has_opened() const { return has_opened_; }

    /// Edits are undone together until `end_gesture`, so that a slider's drag is one.
    void edit(const Edit& edit);
    void end_gesture() { in_gesture_ = false; }
    void undo();
    void redo();
    bool can_undo() const { return !undone_to_.empty(); }
    bool can_redo() const { return !redone_to_.empty(); }

    /// Replaces the chain, as one edit, with what `text` gave.
    void restore(const std::string& text);

    bool files_have_changed() { return watch_->has_changed(); }

    /// Values that the user set stay, unless the files now give new ones. So do added and moved stages,
    /// unless the chain's own file is arranged anew; then undo brings them back.
    void reload();

    bool is_modified() const { return is_gone_ || !stale_.empty() || !same_chain(chain_, saved_); }
    bool has_other_steps() const { return !same_steps(chain_, filed_); }
    bool is_rearranged() const { return !same_arrangement(chain_, filed_); }

    /// As TOML for `restore`. It names kernels from the chain's own file, or by whole paths if it has none.
    std::string text() const;

    /// From then on it is that file's chain.
    void save(const std::string& path);

private:
    void change_to(Chain chain);
    void open();
    void merge();
    void warn_of(const Names& stale);
    bool is_file_gone() const;

    std::shared_ptr<FileWatch> watch_ = std::make_shared<FileWatch>();
    Catalogue catalogue_;  // which adds to the watch each file that it reads
    std::string pipeline_, preset_, text_, fault_;
    Names settings_, warnings_;
    Names stale_;  // values in the file that its kernels no longer take
    Chain chain_;
    Chain filed_;  // as the files have it
    Chain saved_;  // that, with the settings
    std::vector<Chain> undone_to_, redone_to_;
    bool has_opened_ = false;
    bool is_gone_ = false;  // the chain's own file, whose last text stands in for it
    bool in_gesture_ = false;
};

}  // namespace cleave
