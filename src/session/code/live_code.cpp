#include "session/code/live_code.hpp"

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

// A check takes milliseconds, so it starts almost at once. A build takes long and cannot be interrupted, so
// it waits until typing has probably stopped.
constexpr double pause_to_check_ms = 30, pause_to_run_ms = 250;

bool has_text_to_run(const SourceFiles& files) {
    return std::ranges::any_of(files.by_key(), [](const auto& entry) {
        return entry.second.editor().text() != entry.second.text_in_use();
    });
}

}  // namespace

void LiveCode::update(Workspace& workspace, bool is_watched) {
    const Version now{workspace.open_files().revision(), workspace.document().revision(),
                      workspace.document().pipeline()};
    if (std::exchange(current_, now).texts != now.texts) since_typed_ = {};
    if (task_.is_ready()) collect_check();
    if (!checked_ || checked_->texts != now.texts || checked_->pipeline != now.pipeline)
        is_ready_to_run_ = false;
    if (is_ready_to_run_ && since_typed_.ms() > pause_to_run_ms) {
        is_ready_to_run_ = false;
        run_checked_texts(workspace);
    }
    const bool needs_check = checked_ != now && (is_watched || has_text_to_run(workspace.open_files()));
    if (needs_check && !task_.is_pending() && since_typed_.ms() > pause_to_check_ms) start_check(workspace);
    is_working_ = needs_check || task_.is_pending() || is_ready_to_run_;
}

void LiveCode::start_check(const Workspace& workspace) {
    checking_ = current_;
    checking_texts_.clear();
    for (const auto& [key, file] : workspace.open_files().by_key())
        checking_texts_[key] = file.editor().text();
    task_ = pool_.submit([&catalogue = catalogue_, preview = workspace.document().preview(checking_texts_),
                          request = workspace.request()]() mutable {
        return check_code(std::move(preview), std::move(request), catalogue);
    });
}

void LiveCode::collect_check() {
    check_ = task_.take();
    checked_ = checking_;
    checked_texts_ = std::move(checking_texts_);
    for (Diagnostic& diagnostic : check_.diagnostics)
        if (diagnostic.location) diagnostic.location->file = source_key(diagnostic.location->file);
    is_ready_to_run_ = !typed::has_errors(check_.diagnostics);
}

void LiveCode::run_checked_texts(Workspace& workspace) const {
    bool has_changed = false;
    for (auto& [key, file] : workspace.open_files().by_key())
        if (check_.files.contains(key) && checked_texts_.contains(key))
            has_changed = file.run(checked_texts_.at(key)) || has_changed;
    if (!has_changed) return;
    workspace.open_files().note_running_change();
    workspace.with_document(&Document::reload);
}

}  // namespace cleave
