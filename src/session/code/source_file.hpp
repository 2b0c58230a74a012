#pragma once

#include <optional>
#include <string>

#include "editor/text_editor.hpp"
#include "platform/file_watch.hpp"

namespace cleave {

/// The unsaved text of one file.
struct Draft {
    std::string path, text;
    std::optional<std::string> base;     ///< the file that was edited; empty if there was none yet
    std::optional<std::string> running;  ///< the last text that had no mistakes, if it is not the file's

    bool operator==(const Draft&) const = default;
};

/// A kernel, a header or a chain that is open in the editor. It has three main texts: the one on disk, the
/// one that is being typed, and the one that runs. The typed text starts to run only once it has been
/// checked, so a half-typed line never stops the picture.
class SourceFile {
public:
    /// `saved` is what the file holds, or nothing if there is no such file yet.
    SourceFile(std::string path, std::string text, std::optional<std::string> saved);
    explicit SourceFile(const Draft& draft);

    const std::string& path() const { return path_; }
    std::string name() const;
    TextEditor& editor() { return editor_; }
    const TextEditor& editor() const { return editor_; }

    bool is_built_in() const;
    /// Returns the path of the built-in file that this is a copy of, until it has been saved.
    const std::string& original() const { return original_; }
    bool is_on_disk() const { return saved_.has_value(); }
    bool is_modified() const { return saved_ != editor_.text() || has_conflict(); }
    Draft draft() const { return {path_, editor_.text(), saved_, running_}; }

    /// Returns the text that chains read instead of the file, if there is one.
    const std::optional<std::string>& running() const { return running_; }
    /// Returns the text that chains read.
    const std::string& text_in_use() const;
    /// Makes chains read this text, and returns whether that is a change.
    bool run(const std::string& text);

    /// Notices a change on disk, and returns whether there was one. A text without edits follows the file.
    /// One with edits stays as it is, and has a conflict.
    bool follow_disk();
    bool has_conflict() const { return newer_on_disk_.has_value(); }
    /// Ends a conflict. The version that loses is written beside the file, and its path is returned.
    std::string resolve_conflict(bool keeps_mine);

    /// Writes the text. If that fails, or the file has changed on disk, it throws and keeps the text.
    void save();
    /// Makes this a file at another path that has not been saved yet. The undo history stays.
    void move_to(std::string path);
    /// Goes back to the text on disk. This can be undone.
    void revert();

private:
    bool read_disk();

    std::string path_, original_;
    TextEditor editor_;
    std::optional<std::string> saved_, running_, newer_on_disk_;
    std::optional<std::string> deleted_;  // what the file held when it vanished; some editors save that way
    FileWatch watch_;
};

}  // namespace cleave
