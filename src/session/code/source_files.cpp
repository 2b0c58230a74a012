#include "session/code/source_files.hpp"

#include <filesystem>
#include <utility>

#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {

std::string source_key(const std::string& path) {
    return path.starts_with(built_in_prefix) ? path : canonical_path(path);
}

SourceFile& SourceFiles::open(const std::string& path, const Catalogue& catalogue) {
    if (SourceFile* known = find(path)) return *known;
    const std::string text = catalogue.read(path);
    return files_.try_emplace(source_key(path), path, text, text).first->second;
}

SourceFile* SourceFiles::find(const std::string& path) {
    const auto found = files_.find(source_key(path));
    return found != files_.end() ? &found->second : nullptr;
}

SourceFile& SourceFiles::create(const std::string& path, const std::string& text) {
    if (unused_path(path) != path) throw Error("{} exists already; choose another name", path);
    note_running_change();
    return files_.try_emplace(source_key(path), path, text, std::nullopt).first->second;
}

void SourceFiles::move(SourceFile& file, const std::string& path) {
    if (const SourceFile* other = find(path)) {
        if (other->is_modified()) throw Error("{} is open, and has unsaved edits", path);
        close(*other);
    }
    auto entry = files_.extract(std::ranges::find(files_, &file, [](auto& each) { return &each.second; }));
    entry.key() = source_key(path);
    files_.insert(std::move(entry));
    file.move_to(path);
    note_running_change();
}

void SourceFiles::close(const SourceFile& file) {
    std::erase_if(files_, [&](const auto& each) { return &each.second == &file; });
    note_running_change();
}

std::string SourceFiles::unused_path(const std::string& wanted) {
    return cleave::unused_path(wanted, [&](const std::string& path) { return find(path) != nullptr; });
}

void SourceFiles::restore(const Draft& draft) {
    SourceFile* open = find(draft.path);
    if (open != nullptr && open->editor().text() == draft.text) return;
    if (open != nullptr && open->is_modified())
        throw Error("{} has other edits now, so save or discard those first", open->name());
    files_.insert_or_assign(source_key(draft.path), SourceFile(draft));
    note_running_change();
}

bool SourceFiles::follow_disk() {
    bool has_changed = false;
    for (auto& [key, file] : files_) has_changed = file.follow_disk() || has_changed;
    if (has_changed) note_running_change();
    return has_changed;
}

std::uint64_t SourceFiles::revision() const {
    std::uint64_t sum = running_revision_ << 32;
    for (const auto& [key, file] : files_) sum += file.editor().revision();
    return sum;
}

}  // namespace cleave
