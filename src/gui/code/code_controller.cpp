#include "gui/code/code_controller.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "catalogue/catalogue_files.hpp"
#include "core/overloaded.hpp"
#include "platform/files.hpp"

namespace cleave {

void CodeController::refresh() {
    live_code_.update(workspace(), is_shown_);
    list_files();
    if (is_shown_) find_running_problems();
}

void CodeController::list_files() {
    const Document& document = workspace().document();
    Strings state = strings_of(document.chain().stages, [](const StageUse& use) { return use.stage->path; });
    state.push_back(fmt::format("{} {} {} {}", document.pipeline(), document.files().size(),
                                document.error().has_value(), workspace().open_files().running_revision()));
    if (std::exchange(listed_for_, state) != state) tabs_ = files_of(workspace(), catalogue_);
}

void CodeController::find_running_problems() {
    const Session& session = sessions_.active().session;
    running_problems_.clear();
    if (session.is_preparing()) return;  // They would be about older code.
    if (const auto& error = session.messages().error()) running_problems_ = error->diagnostics();
    if (const auto& run = session.prepared(); run && !session.messages().error()) {
        running_problems_ = run->warnings;
        for (const KernelTimings& kernel : sessions_.active().player.timings().kernels)
            if (kernel.lanes_obstacle)
                running_problems_.push_back(
                    warning_at(kernel.lanes_obstacle->location,
                               "slow, since it runs one pixel at a time: " + kernel.lanes_obstacle->message));
    }
    std::erase_if(running_problems_, [](const Diagnostic& problem) { return !problem.location; });
    for (Diagnostic& problem : running_problems_) problem.location->file = source_key(problem.location->file);
}

ui::CodeContent CodeController::content() const {
    const Session& session = sessions_.active().session;
    const auto open = [this](const ChainFile& tab) -> SourceFile* {
        try {
            auto& files = workspace().open_files().by_key();
            return files.contains(tab.key) ? &files.at(tab.key)
                                           : &workspace().open_files().open(tab.path, catalogue_);
        } catch (const Error&) {
            return nullptr;  // The chain's own error says why.
        }
    };
    return {.tabs = tabs_,
            .files = workspace().open_files(),
            .open = open,
            .request = request_,
            .typed_problems = live_code_.diagnostics(),
            .checked_texts = live_code_.checked_texts(),
            .running_problems = running_problems_,
            .trace = session.pixel_trace(),
            .shown_variable_problem = session.shown_variable_problem()};
}

void CodeController::apply(const ui::CodeQuery& query) {
    auto& files = workspace().open_files().by_key();
    const auto is_edited_built_in = [](const auto& entry) {
        return entry.second.is_built_in() && entry.second.is_modified();
    };
    if (const auto edited = std::ranges::find_if(files, is_edited_built_in); edited != files.end()) {
        SourceFile& file = edited->second;
        make_own_copy(file, workspace(), catalogue_);
        show(file);
    }
    is_shown_ = query.is_shown;
    refresh();
    auto& [connection, session, player] = sessions_.active();
    session.trace(query.trace, player.frame_inputs(), !player.is_paused());
    session.show_variable(query.shown_variable);
}

void CodeController::show(const SourceFile& file) {
    request_ = {request_.number + 1, source_key(file.path())};
}

void CodeController::show_unsaved_text() {
    for (const auto& [key, file] : workspace().open_files().by_key())
        if (file.is_modified() && workspace().document().files().contains(key)) return show(file);
}

void CodeController::reload() {
    workspace().open_files().note_running_change();
    workspace().with_document(&Document::reload);
}

std::string CodeController::perform(const ui::CodeAction& action) {
    return std::visit(
        Overloaded{
            [&](const ui::SaveCode& wanted) { return save(wanted); },
            [&](ui::SaveAllCode) { return std::string(save_all(Saving::CodeAndChains) ? "" : "Not saved"); },
            [&](const ui::DiscardCode& wanted) { return discard(file_with_key(wanted.key)); },
            [&](const ui::ResolveCodeConflict& wanted) {
                const std::string copy = file_with_key(wanted.key).resolve_conflict(wanted.keeps_mine);
                save_error_.reset();
                reload();
                return copy.empty() ? "" : "The other version is in " + copy;
            },
            [&](const ui::NewFile& wanted) {
                create(wanted);
                return std::string();
            }},
        action);
}

bool CodeController::try_to_save(SourceFile& file) {
    try {
        file.save();
        save_error_.reset();
    } catch (const std::exception& error) {
        save_error_ =
            Error("{}. Your text is still in the editor, and Ctrl+Shift+S there saves it elsewhere.",
                  describe(error));
    }
    return !save_error_;
}

bool CodeController::save_all(Saving what) {
    bool has_edits = false;
    std::optional<Error> failure;
    for (const ChainFile& tab : tabs_) {
        SourceFile* file = workspace().open_files().find(tab.path);
        if (file == nullptr || !file->is_modified() || file->is_built_in() ||
            (is_chain_file(tab.path) && what == Saving::Code) ||
            !workspace().document().files().contains(tab.key))
            continue;
        has_edits = true;
        if (!try_to_save(*file)) failure = save_error_;
    }
    if (!has_edits) return true;
    save_error_ = failure;
    reload();
    return !failure;
}

std::string CodeController::save(const ui::SaveCode& wanted) {
    SourceFile& file = file_with_key(wanted.key);
    if (!wanted.new_path.empty() && source_key(wanted.new_path) != wanted.key)
        return save_as(file, wanted.new_path);
    if (file.is_built_in() && !file.is_modified())
        return "A built-in stage has nothing to save until you edit it";
    if (file.is_built_in()) {
        make_own_copy(file, workspace(), catalogue_);
        show(file);
    }
    bool is_saved = try_to_save(file);
    // The file may include others that exist only in the editor so far, and it would not open without them.
    for (auto& [key, other] : workspace().open_files().by_key())
        if (!other.is_on_disk() && workspace().document().files().contains(key))
            is_saved = is_saved && try_to_save(other);
    reload();
    return is_saved ? "Saved " + canonical_path(file.path()) : "Not saved";
}

// The dialog has asked before replacing a file, so whatever is at the new path is no conflict.
std::string CodeController::save_as(SourceFile& file, const std::string& path) {
    const auto tab = std::ranges::find(tabs_, source_key(file.path()), &ChainFile::key);
    const std::string old_path = tab != tabs_.end() ? tab->path : file.path();
    if (const SourceFile* other = workspace().open_files().find(path);
        other != nullptr && other->is_modified())
        throw Error("{} is open, and has unsaved edits", path);
    write_file(path, file.editor().text());
    // Another file names a header or a nested chain's kernel, so the chain cannot follow those to a new name.
    const Document& current = workspace().document();
    if (source_key(current.pipeline()) != source_key(old_path) &&
        std::ranges::none_of(current.chain().stages,
                             [&](const StageUse& use) { return use.stage->path == old_path; })) {
        save_error_.reset();
        return fmt::format("Saved a copy as {}. The chain still uses {}", path, file.name());
    }
    workspace().open_files().move(file, path);
    workspace().with_document([&](Document& document) { document.use_file(old_path, path); });
    show(file);
    return save(ui::SaveCode{source_key(path)});
}

std::string CodeController::discard(SourceFile& file) {
    if (!file.is_modified()) return {};
    const std::string name = file.name();
    if (file.is_on_disk() || file.has_conflict()) {
        file.revert();
        reload();
        return fmt::format("{} is as it was saved. Ctrl+Z brings your edits back", name);
    }
    if (file.original().empty())
        workspace().discard_new_file(file);
    else
        discard_own_copy(file, workspace(), catalogue_);
    return "Discarded " + name;
}

void CodeController::create(const ui::NewFile& wanted) {
    SourceFiles& files = workspace().open_files();
    if (wanted.starter.empty()) {
        show(files.create(wanted.path, ""));
        return workspace().with_document([&](Document& document) { document.add_file(wanted.path); });
    }
    show(files.create(wanted.path, starter_for(catalogue_, wanted.starter, wanted.path)));
    if (wanted.adds_to_chain)
        return workspace().with_document([&](Document& document) { document.edit(edit::Add{wanted.path}); });
    workspace().open_pipeline(wanted.path);
    workspace().use_test_card();
}

}  // namespace cleave
