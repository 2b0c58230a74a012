#include "session/code/source_file.hpp"

#include <filesystem>
#include <utility>

#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {

namespace fs = std::filesystem;

SourceFile::SourceFile(std::string path, std::string text, std::optional<std::string> saved)
    : path_(std::move(path)), editor_(std::move(text)), saved_(std::move(saved)) {
    if (!saved_) running_ = editor_.text();
    if (is_built_in()) return;
    watch_.add(path_);
    read_disk();
}

// The draft is one step of undo on top of what it was made from.
SourceFile::SourceFile(const Draft& draft)
    : path_(draft.path),
      editor_(draft.base.value_or(draft.text)),
      saved_(draft.base),
      running_(draft.running) {
    editor_.set_text(draft.text);
    watch_.add(path_);
    read_disk();
}

std::string SourceFile::name() const {
    return fs::path(path_).filename().string();
}

bool SourceFile::is_built_in() const {
    return path_.starts_with(built_in_prefix);
}

const std::string& SourceFile::text_in_use() const {
    return running_ ? *running_ : newer_on_disk_ ? *newer_on_disk_ : saved_ ? *saved_ : editor_.text();
}

bool SourceFile::run(const std::string& text) {
    const bool is_change = text != text_in_use();
    running_ = text == saved_ && !has_conflict() ? std::nullopt : std::optional(text);
    return is_change;
}

bool SourceFile::follow_disk() {
    return watch_.has_changed() && read_disk();
}

bool SourceFile::read_disk() {
    if (std::error_code ignored; !fs::exists(path_, ignored)) {
        // The editor now has the only copy of a deleted file, so it counts as unsaved work.
        if (!saved_ && !has_conflict()) return false;
        running_ = text_in_use();
        deleted_ = std::exchange(saved_, std::nullopt);
        newer_on_disk_.reset();
        return true;
    }
    std::string on_disk;
    try {
        on_disk = read_user_text(path_);
    } catch (const Error&) {
        return false;  // The chain reports why it cannot read the file.
    }
    if (on_disk == saved_) return std::exchange(newer_on_disk_, std::nullopt).has_value();
    if (on_disk != editor_.text() && editor_.text() != (saved_ ? saved_ : deleted_)) {
        newer_on_disk_ = std::move(on_disk);
        return true;
    }
    editor_.set_text(on_disk);
    saved_ = std::move(on_disk);
    running_ = newer_on_disk_ = deleted_ = std::nullopt;
    return true;
}

std::string SourceFile::resolve_conflict(bool keeps_mine) {
    read_disk();
    if (!has_conflict()) return {};
    const fs::path path = path_;
    std::string copy =
        unused_path(path.parent_path() /
                    (path.stem().string() + (keeps_mine ? "-theirs" : "-mine") + path.extension().string()));
    write_file(copy, keeps_mine ? *newer_on_disk_ : editor_.text());
    saved_ = std::exchange(newer_on_disk_, std::nullopt);
    if (!keeps_mine) revert();
    return copy;
}

void SourceFile::save() {
    read_disk();
    if (has_conflict()) throw Error("{} has changed on disk. Choose which version to keep first", name());
    if (editor_.text().size() > max_source_bytes)
        throw Error("cannot save {}: it is over the limit of {} bytes", path_, max_source_bytes);
    if (std::error_code ignored; !saved_) fs::create_directory(fs::path(path_).parent_path(), ignored);
    if (is_modified()) write_file(path_, editor_.text());
    saved_ = editor_.text();
    running_ = deleted_ = std::nullopt;
    original_.clear();
}

void SourceFile::move_to(std::string path) {
    running_ = text_in_use();
    original_ = is_built_in() ? path_ : "";
    path_ = std::move(path);
    saved_ = newer_on_disk_ = deleted_ = std::nullopt;
    (watch_ = {}).add(path_);
}

void SourceFile::revert() {
    if (has_conflict()) saved_ = std::exchange(newer_on_disk_, std::nullopt);
    editor_.set_text(saved_.value());
    running_.reset();
}

}  // namespace cleave
