#include "session/document.hpp"

#include <filesystem>

#include "catalogue/catalogue_files.hpp"
#include "chain/file/chain_writer.hpp"
#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_undos = 200;

/// How a chain at `chain_path` names that file: as it is `written` there, if that still leads to it.
std::string path_from(const std::string& chain_path, const std::string& file, const std::string& written) {
    if (!written.empty() && identity(path_beside(chain_path, written)) == identity(file)) return written;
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

Document::Document(const Catalogue& catalogue, std::string pipeline, Strings settings, std::string preset)
    : catalogue_(catalogue.reading_with([watch = watch_, sources = sources_](const std::string& path) {
          watch->add(path);
          std::string text = read_user_text(path);
          if (!is_chain_file(path) && !lower_case(path).ends_with(".cube")) (*sources)[identity(path)] = text;
          return text;
      })),
      pipeline_(std::move(pipeline)),
      preset_(std::move(preset)),
      settings_(std::move(settings)),
      current_{chain_of_one(catalogue.stage(catalogue.defaults().bypass))} {
    current_.chain.name = fs::path(pipeline_).stem().string();
    saved_ = filed_ = chain();
    reload();
}

void Document::change_to(Version version) {
    if (!version.overruled && !has_clash() && same_chain(version.chain, chain())) return;
    if (!std::exchange(in_gesture_, true)) undone_to_.push_back(current_);
    if (undone_to_.size() > most_undos) undone_to_.erase(undone_to_.begin());
    redone_to_.clear();
    current_ = std::move(version);
    ++revision_;
}

void Document::edit(const Edit& edit) {
    if (!has_opened_) throw Error("mend {} first", pipeline_);
    Version version{edited(chain(), edit, catalogue_.stage_finder())};
    if (same_chain(version.chain, chain())) return;
    // The edit holds whichever side the user chooses, and may leave nothing to choose.
    if (current_.overruled) {
        Chain overruled =
            merged(chain(), *current_.overruled, version.chain, MergeSide::Theirs, std::identity{});
        if (!same_chain(overruled, version.chain)) version.overruled = std::move(overruled);
    }
    change_to(std::move(version));
}

void Document::settle(MergeSide winner) {
    end_gesture();
    change_to({winner == MergeSide::Mine ? current_.overruled.value_or(chain()) : chain()});
    end_gesture();
}

void Document::step_between(std::vector<Version>& from, std::vector<Version>& to) {
    end_gesture();
    if (from.empty()) return;
    to.push_back(std::exchange(current_, from.back()));
    from.pop_back();
    ++revision_;
}

void Document::warn_of(const Strings& stale) {
    warnings_ = names_of(stale, [](const std::string& setting) {
        return fmt::format("The kernel no longer takes {}, so saving the chain leaves it out.", setting);
    });
    if (is_gone_) warnings_.push_back(fmt::format("{} is gone. Saving writes it again.", pipeline_));
}

bool Document::is_file_gone() const {
    std::error_code ignored;
    return is_chain_file(pipeline_) && !fs::exists(pipeline_, ignored);
}

// A kernel that has left the chain may be gone, and then its last good form will do.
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
    Chain& chain = current_.chain = saved_ = filed_ = with_texts(
        is_chain_file(pipeline_) ? catalogue_.parse(text, pipeline_) : catalogue_.open(pipeline_), text);
    text_ = text;
    has_opened_ = true;
    if (!preset_.empty()) apply_preset(chain, preset_);
    for (const std::string& setting : settings_) apply_setting(chain, setting);
    saved_ = chain;
}

void Document::merge() {
    is_gone_ = is_file_gone();
    if (is_gone_) watch_->add(pipeline_);
    const std::string text = is_gone_ ? text_ : catalogue_.text_of(pipeline_);
    // A value that was good until a kernel changed is no mistake of the user's.
    Strings stale;
    Strings* forgiven = text == text_ || !stale_.empty() ? &stale : nullptr;
    const Chain filed = with_texts(
        is_chain_file(pipeline_) ? catalogue_.parse(text, pipeline_, forgiven) : catalogue_.open(pipeline_),
        text);

    // Settings from the command line are no edits, and give way to the files without a question.
    const ReloadStage reload = stage_reloader();
    const Chain saved = merged(filed_, saved_, filed, MergeSide::Theirs, reload);
    Version current = current_.rebased(saved_, saved, reload);
    // A mistake in the kernel of a stage that was added in the panel is a fault too.
    for (const StageUse& use : current.chain.stages)
        if (stage_named(filed, use.name) == nullptr) catalogue_.stage(use.stage->reference(use.stage->path));

    for (std::vector<Version>* history : {&undone_to_, &redone_to_})
        for (Version& version : *history) version = version.rebased(saved_, saved, reload);
    current_ = std::move(current);
    saved_ = saved;
    filed_ = filed;
    text_ = text;
    warn_of(stale_ = stale);
}

UnsavedWork Document::unsaved_work() const {
    const bool has_file = is_chain_file(pipeline_);
    const auto text_of = [&](const Chain& chain) {
        return chain_text(chain, text_, [&](const std::string& file, const std::string& written) {
            if (file.starts_with(built_in_prefix)) return file;
            return has_file ? path_from(pipeline_, file, written) : fs::absolute(file).generic_string();
        });
    };
    UnsavedWork work{.pipeline = pipeline_, .text = text_of(chain()), .sources = *sources_};
    if (has_file) work.base = text_;
    if (current_.overruled) work.overruled = text_of(*current_.overruled);
    return work;
}

void Document::restore(const UnsavedWork& work) {
    if (!has_opened_ && is_file_gone()) {
        has_opened_ = true;
        text_ = work.base.value_or(work.text);
    }
    reload();
    if (error_) throw Error(*error_);
    if (has_clash()) throw Error("other edits to this chain clash, so choose between those first");

    const Catalogue as_it_was = catalogue_.reading_with([&](const std::string& path) {
        const auto kept = work.sources.find(identity(path));
        std::error_code ignored;
        return kept == work.sources.end() || fs::exists(path, ignored) ? read_user_text(path) : kept->second;
    });
    const bool has_file = is_chain_file(pipeline_);
    Strings stale, others;
    // With no file, the text has whole paths that the user never typed, which must not reach a saved one.
    const auto chain_of = [&](const std::string& text, Strings& forgiven) {
        return has_file ? with_texts(as_it_was.parse(text, pipeline_, &forgiven), text)
                        : as_it_was.parse(text, "the unsaved chain", &forgiven);
    };
    Version restored{chain_of(work.text, stale)};
    if (work.overruled) restored.overruled = chain_of(*work.overruled, others);
    if (has_file && !work.base) restored = {filed_, restored.chain};
    const Chain base = has_file && work.base ? chain_of(*work.base, others) : filed_;

    end_gesture();
    change_to(restored.rebased(base, chain(), stage_reloader()));
    end_gesture();
    sources_->insert(work.sources.begin(), work.sources.end());
    warn_of(stale);
}

bool Document::save(const std::string& path) {
    if (!is_chain_file(path)) throw Error("cannot save {}: a chain's file ends in .toml", path);
    reload();  // the watch is slower, as it waits for a file to be still
    if (error_) throw Error("cannot save {} until this is mended: {}", path, error_->what());
    if (has_clash()) return false;
    // A demo's or a lesson's files are copied out beside it, so that the saved chain never depends on a
    // release.
    std::string demo = catalogue_.companions_of(pipeline_).empty() ? "" : pipeline_;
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
    copy_companions(catalogue_, demo, path);
    const Chain reopened = with_texts(catalogue_.parse(text, path), text);
    if (!same_arrangement(reopened, chain()) ||
        !std::ranges::equal(reopened.stages, chain().stages, {}, &StageUse::values, &StageUse::values))
        throw Error("cannot save {}: it would not open as the same chain", path);
    write_file(path, text);
    watch_->add(path);
    pipeline_ = path;
    is_gone_ = false;
    warn_of(stale_ = {});
    text_ = text;
    adopt_saved(reopened);
    return true;
}

// The history takes on the new name, and the kernels under the paths that the file gives them.
void Document::adopt_saved(const Chain& saved) {
    const auto follow = [&](Chain& old) {
        old.name = saved.name;
        for (StageUse& use : old.stages) {
            const auto same = std::ranges::find_if(
                chain().stages, [&](const StageUse& other) { return same_kernel(use, other); });
            if (same == chain().stages.end()) continue;
            const auto& stage = saved.stages[same - chain().stages.begin()].stage;
            if (stage->parameters.size() == use.values.size()) use.stage = stage;
        }
    };
    for (std::vector<Version>* history : {&undone_to_, &redone_to_}) {
        for (Version& version : *history) {
            follow(version.chain);
            if (version.overruled) follow(*version.overruled);
        }
    }
    current_.chain = saved_ = filed_ = saved;
}

}  // namespace cleave
