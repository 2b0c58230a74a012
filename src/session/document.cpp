#include "session/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>

#include "catalogue/catalogue_files.hpp"
#include "chain/file/chain_writer.hpp"
#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_undos = 200;

/// Returns the path by which a chain at `chain_path` refers to `file`. That is `written`, the path already in
/// the chain, if it still leads to the file.
std::string path_from(const std::string& chain_path, const std::string& file, const std::string& written) {
    if (!written.empty() && canonical_path(path_beside(chain_path, written)) == canonical_path(file))
        return written;
    const auto real_folder = [](const std::string& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(path).parent_path(), ignored);
    };
    return (real_folder(file) / fs::path(file).filename())
        .lexically_proximate(real_folder(chain_path))
        .generic_string();
}

}  // namespace

Document::Version Document::Version::rebased(const Chain& base, const Chain& now,
                                             const ReloadStage& reload) const {
    Version version{merged(base, chain, now, MergeSide::Theirs, reload)};
    Chain other = merged(base, overruled.value_or(chain), now, MergeSide::Mine, reload);
    if (!same_chain(other, version.chain)) version.overruled = std::move(other);
    return version;
}

Document::Version Document::Version::reloaded(const Chain& base, const Chain& now, const ReloadStage& reload,
                                              bool is_text_new, bool takes_file) const {
    Version version = rebased(base, now, reload);
    version.displaced = displaced;
    if (is_text_new)
        version.displaced.keep_only_missing();
    else
        version.displaced.note(chain, base, version.chain, takes_file);
    version.displaced.put_into(version.chain);
    if (version.overruled) version.displaced.put_into(*version.overruled);
    if (version.overruled && same_chain(*version.overruled, version.chain)) version.overruled.reset();
    version.displaced.settle(version.chain, takes_file);
    return version;
}

const std::string* Document::Reading::unsaved_text(const std::string& path) const {
    if (const auto text = previewed.find(source_key(path)); text != previewed.end()) return &text->second;
    const SourceFile* open = open_files->find(path);
    return open != nullptr && open->running() ? &*open->running() : nullptr;
}

std::string Document::Reading::read(const std::string& path) {
    watch.add(path);
    if (lower_case(path).ends_with(".cube")) return read_user_text(path);
    const std::string* unsaved = unsaved_text(path);
    if (unsaved != nullptr && unsaved->size() > max_source_bytes)
        throw Error("{} is over the limit of {} bytes", path, max_source_bytes);
    std::string text = unsaved != nullptr ? *unsaved : read_user_text(path);
    if (is_chain_file(path) || is_source_file(path)) paths[source_key(path)] = path;
    if (!is_chain_file(path)) kernel_texts[source_key(path)] = text;
    return text;
}

Document::Document(const Catalogue& catalogue, std::string pipeline, Strings settings, std::string preset,
                   std::shared_ptr<SourceFiles> open_files)
    : reading_(std::make_shared<Reading>(Reading{std::move(open_files)})),
      catalogue_(catalogue.reading_with(std::bind_front(&Reading::read, reading_))),
      pipeline_(std::move(pipeline)),
      preset_(std::move(preset)),
      settings_(std::move(settings)),
      current_{chain_of_one(catalogue.stage(catalogue.defaults().bypass))} {
    current_.chain.name = fs::path(pipeline_).stem().string();
    saved_ = on_disk_ = chain();
    reload();
}

Document Document::preview(SourceTexts texts) const {
    Document copy = *this;
    copy.undo_stack_.clear();
    copy.redo_stack_.clear();
    copy.reading_ = std::make_shared<Reading>(Reading{std::make_shared<SourceFiles>(), std::move(texts)});
    copy.catalogue_ = catalogue_.reading_with(std::bind_front(&Reading::read, copy.reading_));
    return copy;
}

std::vector<const SourceFile*> Document::files_with_edits() const {
    std::vector<const SourceFile*> edited;
    for (const auto& [key, file] : open_files()->by_key())
        if (files().contains(key) && file.is_modified()) edited.push_back(&file);
    return edited;
}

void Document::use_file(const std::string& from, const std::string& to) {
    const auto uses_it = [&](const Chain& chain) {
        return std::ranges::any_of(chain.stages,
                                   [&](const StageUse& use) { return use.stage->path == from; });
    };
    if (!pipeline_.starts_with(from) || (pipeline_ != from && pipeline_[from.size()] != ':'))
        return uses_it(chain()) ? edit(edit::UseFile{from, to}) : void();
    pipeline_.replace(0, from.size(), to);
    const auto move = [&](Chain& chain) {
        if (uses_it(chain)) chain = edited(chain, edit::UseFile{from, to}, catalogue_.stage_finder());
    };
    for (std::vector<Version>* history : {&undo_stack_, &redo_stack_})
        for (Version& version : *history) move(version.chain);
    for (Chain* chain : {&current_.chain, &saved_, &on_disk_}) move(*chain);
    reload();
}

void Document::change_to(Version version) {
    if (!version.overruled && !has_conflict() && same_chain(version.chain, chain())) return;
    if (!std::exchange(in_gesture_, true)) undo_stack_.push_back(current_);
    if (undo_stack_.size() > max_undos) undo_stack_.erase(undo_stack_.begin());
    redo_stack_.clear();
    version.displaced = std::move(current_.displaced);
    current_ = std::move(version);
    ++revision_;
}

void Document::edit(const Edit& edit) {
    if (!has_opened_) throw Error("mend {} first", pipeline_);
    Version version{edited(chain(), edit, catalogue_.stage_finder())};
    if (same_chain(version.chain, chain())) return;
    // The edit applies to both sides of a conflict, and may remove the conflict.
    if (current_.overruled) {
        Chain overruled =
            merged(chain(), *current_.overruled, version.chain, MergeSide::Theirs, std::identity{});
        if (!same_chain(overruled, version.chain)) version.overruled = std::move(overruled);
    }
    change_to(std::move(version));
}

void Document::resolve_conflicts(MergeSide winner) {
    end_gesture();
    change_to({winner == MergeSide::Mine ? current_.overruled.value_or(chain()) : chain()});
    end_gesture();
}

void Document::move_in_history(std::vector<Version>& from, std::vector<Version>& to) {
    end_gesture();
    if (from.empty()) return;
    to.push_back(std::exchange(current_, from.back()));
    from.pop_back();
    ++revision_;
}

void Document::set_warnings(const Strings& stale) {
    warnings_ = strings_of(stale, [](const std::string& setting) {
        return fmt::format("The kernel no longer takes {}, so saving the chain leaves it out.", setting);
    });
    if (is_gone_) warnings_.push_back(fmt::format("{} is gone. Saving writes it again.", pipeline_));
}

bool Document::is_file_gone() const {
    std::error_code ignored;
    return is_chain_file(pipeline_) && !fs::exists(pipeline_, ignored) &&
           reading_->unsaved_text(pipeline_) == nullptr;
}

// A kernel that is no longer in the chain may have been deleted. Its last good version is used then.
ReloadStage Document::stage_reloader() const {
    return [this, stages = std::map<std::string, std::shared_ptr<const Stage>>()](
               const std::shared_ptr<const Stage>& old) mutable {
        const std::string reference = old->reference(old->path);
        try {
            if (stages.try_emplace(reference).second) stages[reference] = catalogue_.stage(reference);
        } catch (const Error&) {
            return old;
        }
        return stages[reference] ? stages[reference] : old;
    };
}

void Document::reload() {
    ++revision_;
    running_revision_ = open_files()->running_revision();
    try {
        if (has_opened_)
            merge();
        else
            open();
        error_.reset();
    } catch (const Error& error) {
        error_ = error;
    }
}

void Document::open() {
    const std::string text = catalogue_.text_of(pipeline_);
    Chain& chain = current_.chain = saved_ = on_disk_ = with_texts(
        is_chain_file(pipeline_) ? catalogue_.parse(text, pipeline_) : catalogue_.open(pipeline_), text);
    text_ = text;
    has_opened_ = true;
    if (!preset_.empty()) apply_preset(chain, preset_);
    for (const std::string& setting : settings_) apply_setting(chain, setting);
    saved_ = chain;
}

void Document::merge() {
    is_gone_ = is_file_gone();
    if (is_gone_) reading_->watch.add(pipeline_);
    const std::string text = is_gone_ ? text_ : catalogue_.text_of(pipeline_);
    // If a kernel has changed and no longer accepts a value, the user has made no mistake. So the value is
    // reported as stale, and not as an error.
    Strings stale;
    Strings* stale_out = text == text_ || !stale_settings_.empty() ? &stale : nullptr;
    const Chain on_disk = with_texts(
        is_chain_file(pipeline_) ? catalogue_.parse(text, pipeline_, stale_out) : catalogue_.open(pipeline_),
        text);

    // Settings from the command line are not edits, so the files override them without a conflict.
    const ReloadStage reload = stage_reloader();
    const Chain saved = merged(on_disk_, saved_, on_disk, MergeSide::Theirs, reload);
    const auto reloaded = [&](const Version& version) {
        return version.reloaded(saved_, saved, reload, is_chain_file(pipeline_) && text != text_,
                                stale.empty() && stale_settings_.empty());
    };
    Version current = reloaded(current_);
    // Kernels that were chosen in the panel are loaded too, so that a mistake in them is reported.
    for (const StageUse& use : current.chain.stages)
        if (const StageUse* own = stage_named(on_disk, use.name); own == nullptr || !same_kernel(*own, use))
            catalogue_.stage(use.stage->reference(use.stage->path));

    for (std::vector<Version>* history : {&undo_stack_, &redo_stack_})
        for (Version& version : *history) version = reloaded(version);
    current_ = std::move(current);
    saved_ = saved;
    on_disk_ = on_disk;
    text_ = text;
    set_warnings(stale_settings_ = stale);
}

UnsavedWork Document::unsaved_work() const {
    const bool has_file = is_chain_file(pipeline_);
    const auto text_of = [&](const Chain& chain) {
        return chain_text(chain, text_, [&](const std::string& file, const std::string& written) {
            if (file.starts_with(built_in_prefix)) return file;
            return has_file ? path_from(pipeline_, file, written) : fs::absolute(file).generic_string();
        });
    };
    UnsavedWork work{.pipeline = pipeline_,
                     .text = text_of(chain()),
                     .sources = reading_->kernel_texts,
                     .has_chain_edits = has_chain_edits()};
    for (const SourceFile* file : files_with_edits()) work.drafts.push_back(file->draft());
    if (has_file) work.base = text_;
    if (current_.overruled) work.overruled = text_of(*current_.overruled);
    return work;
}

void Document::restore(const UnsavedWork& work) {
    for (const Draft& draft : work.drafts) add_file(draft.path);
    if (!work.has_chain_edits) return reload();
    if (!has_opened_ && is_file_gone()) {
        has_opened_ = true;
        text_ = work.base.value_or(work.text);
    }
    reload();
    if (error_) throw Error(*error_);
    if (has_conflict()) throw Error("other edits to this chain clash, so choose between those first");

    const Catalogue with_kept_sources = catalogue_.reading_with([&](const std::string& path) {
        if (const std::string* unsaved = reading_->unsaved_text(path)) return *unsaved;
        const auto kept = work.sources.find(canonical_path(path));
        std::error_code ignored;
        return kept == work.sources.end() || fs::exists(path, ignored) ? read_user_text(path) : kept->second;
    });
    const bool has_file = is_chain_file(pipeline_);
    Strings stale, ignored_stale;
    // If the chain has no file, the text has absolute paths that the user never typed. They must not end up
    // in a saved file, so the text is not attached to the chain.
    const auto chain_of = [&](const std::string& text, Strings& stale_out) {
        return has_file ? with_texts(with_kept_sources.parse(text, pipeline_, &stale_out), text)
                        : with_kept_sources.parse(text, "the unsaved chain", &stale_out);
    };
    Version restored{chain_of(work.text, stale)};
    if (work.overruled) restored.overruled = chain_of(*work.overruled, ignored_stale);
    if (has_file && !work.base) restored = {on_disk_, restored.chain};
    const Chain base = has_file && work.base ? chain_of(*work.base, ignored_stale) : on_disk_;

    end_gesture();
    change_to(restored.rebased(base, chain(), stage_reloader()));
    end_gesture();
    reading_->kernel_texts.insert(work.sources.begin(), work.sources.end());
    set_warnings(stale);
}

bool Document::save(const std::string& path) {
    if (!is_chain_file(path)) throw Error("cannot save {}: a chain's file ends in .toml", path);
    reload();  // the FileWatch may lag, because it waits until a file has stopped changing
    if (error_) throw Error("cannot save {} until this is mended: {}", path, error_->what());
    if (has_conflict()) return false;
    const bool is_new_file = source_key(path) != source_key(pipeline_);
    if (is_new_file) require_text_can_move_to(path);
    // The kernels of a demo or a lesson are copied next to the saved chain, so that the chain does not depend
    // on this release.
    std::string demo = catalogue_.companion_files_of(pipeline_).empty() ? "" : pipeline_;
    const std::string text =
        chain_text(chain(), text_, [&](const std::string& file, const std::string& written) {
            if (!file.starts_with(built_in_prefix)) return path_from(path, file, written);
            const std::string home = fs::path(file).parent_path().filename().string();
            if (demo.empty()) demo = home.substr(home.find('-') + 1);
            return fs::path(file).filename().string();
        });
    if (std::error_code ignored; is_gone_ && path == pipeline_)
        fs::create_directories(fs::path(path).parent_path(), ignored);
    require_writable(path);
    copy_companions(catalogue_, demo, path,
                    strings_of(chain().stages, [](const StageUse& use) { return use.stage->path; }));
    const Chain reopened = with_texts(catalogue_.parse(text, path), text);
    if (!same_arrangement(reopened, chain()) ||
        !std::ranges::equal(reopened.stages, chain().stages, {}, &StageUse::values, &StageUse::values))
        throw Error("cannot save {}: it would not open as the same chain", path);
    write_file(path, text);
    if (is_new_file && is_chain_file(pipeline_)) leave_file();
    reading_->watch.add(path);
    reading_->paths[source_key(path)] = path;
    pipeline_ = path;
    is_gone_ = false;
    set_warnings(stale_settings_ = {});
    text_ = text;
    adopt_saved(reopened);
    return true;
}

void Document::require_text_can_move_to(const std::string& path) const {
    if (const SourceFile* other = open_files()->find(path); other != nullptr && other->is_modified())
        throw Error("cannot save {}: it is open in the editor, and has unsaved edits", path);
    const SourceFile* own = is_chain_file(pipeline_) ? open_files()->find(pipeline_) : nullptr;
    if (own != nullptr && own->editor().text() != own->text_in_use())
        throw Error("cannot save {} until the text of {} is mended", path, own->name());
}

// What was typed into the old file is in the new one now, and a later save must not write it to the old one.
void Document::leave_file() {
    reading_->paths.erase(source_key(pipeline_));
    if (const SourceFile* old = open_files()->find(pipeline_)) open_files()->close(*old);
}

// Updates the undo history to use the saved chain's name, and its paths for the kernels.
void Document::adopt_saved(const Chain& saved) {
    const auto update = [&](Chain& old) {
        old.name = saved.name;
        for (StageUse& use : old.stages) {
            const auto same = std::ranges::find_if(
                chain().stages, [&](const StageUse& other) { return same_kernel(use, other); });
            if (same == chain().stages.end()) continue;
            const auto& stage = saved.stages[same - chain().stages.begin()].stage;
            if (stage->parameters.size() == use.values.size()) use.stage = stage;
        }
    };
    for (std::vector<Version>* history : {&undo_stack_, &redo_stack_}) {
        for (Version& version : *history) {
            update(version.chain);
            if (version.overruled) update(*version.overruled);
        }
    }
    current_.chain = saved_ = on_disk_ = saved;
}

}  // namespace cleave
