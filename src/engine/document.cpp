#include "engine/document.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "engine/catalogue_files.hpp"
#include "pipeline/chain_text.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_undos = 200;

void step_between(Chain& chain, std::vector<Chain>& from, std::vector<Chain>& to) {
    if (from.empty()) return;
    to.push_back(std::exchange(chain, from.back()));
    from.pop_back();
}

/// How a chain at `chain_path` names that file.
std::string path_from(const std::string& chain_path, const std::string& file) {
    const auto real_folder = [](const std::string& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(path).parent_path(), ignored);
    };
    return (real_folder(file) / fs::path(file).filename())
        .lexically_proximate(real_folder(chain_path))
        .generic_string();
}

Chain with_texts_of(Chain chain, const Chain& other) {
    for (Step& step : chain.steps)
        if (const auto same = std::ranges::find(other.steps, step.name, &Step::name);
            same != other.steps.end())
            step.text = same->text;
    return chain;
}

}  // namespace

Document::Document(const Catalogue& catalogue, std::string pipeline, Names settings, std::string preset)
    : catalogue_(catalogue.reading_with([watch = watch_](const std::string& path) {
          watch->add(path);
          return read_user_text(path);
      })),
      pipeline_(std::move(pipeline)),
      preset_(std::move(preset)),
      settings_(std::move(settings)),
      chain_(chain_of_one(catalogue.stage(catalogue.defaults().bypass))) {
    chain_.name = fs::path(pipeline_).stem().string();
    saved_ = filed_ = chain_;
    reload();
}

void Document::change_to(Chain chain) {
    if (same_chain(chain, chain_)) return;
    if (!std::exchange(in_gesture_, true)) undone_to_.push_back(chain_);
    if (undone_to_.size() > most_undos) undone_to_.erase(undone_to_.begin());
    redone_to_.clear();
    chain_ = std::move(chain);
}

void Document::edit(const Edit& edit) {
    if (!has_opened_) throw Error("mend {} first", pipeline_);
    change_to(edited(chain_, edit, catalogue_));
}

void Document::undo() {
    step_between(chain_, undone_to_, redone_to_);
    end_gesture();
}

void Document::redo() {
    step_between(chain_, redone_to_, undone_to_);
    end_gesture();
}

void Document::restore(const std::string& text) {
    if (!has_opened_ && is_file_gone()) {
        has_opened_ = true;
        text_ = text;
        reload();
    }
    if (!has_opened_) throw Error("{}", fault_);
    Names stale;
    // Where the text has whole paths that the user never typed, they must not reach a saved file.
    Chain restored = is_chain_file(pipeline_)
                         ? with_texts(catalogue_.parse(text, pipeline_, &stale), text)
                         : with_texts_of(catalogue_.parse(text, "the unsaved chain", &stale), filed_);
    restored.name = chain_.name;
    restored.lesson = chain_.lesson;
    warn_of(stale);
    end_gesture();
    change_to(std::move(restored));
    end_gesture();
}

void Document::warn_of(const Names& stale) {
    warnings_ = names_of(stale, [](const std::string& setting) {
        return fmt::format("The kernel no longer takes {}, so saving the chain leaves it out.", setting);
    });
    if (is_gone_) warnings_.push_back(fmt::format("{} is gone. Saving writes it again.", pipeline_));
}

bool Document::is_file_gone() const {
    std::error_code ignored;
    return is_chain_file(pipeline_) && !fs::exists(pipeline_, ignored);
}

void Document::reload() {
    try {
        if (has_opened_)
            merge();
        else
            open();
        fault_.clear();
    } catch (const Error& error) {
        fault_ = error.what();
    }
}

void Document::open() {
    const Chain chain = catalogue_.open(pipeline_);
    text_ = catalogue_.text_of(pipeline_);
    chain_ = saved_ = filed_ = with_texts(chain, text_);
    has_opened_ = true;
    if (!preset_.empty()) apply_preset(chain_, preset_);
    for (const std::string& setting : settings_) apply_setting(chain_, setting);
    saved_ = chain_;
}

void Document::merge() {
    // A value that was good until a kernel changed is no mistake of the user's.
    is_gone_ = is_file_gone();
    if (is_gone_) watch_->add(pipeline_);
    const std::string text = is_gone_ ? text_ : catalogue_.text_of(pipeline_);
    Names stale;
    const bool is_forgiven = is_chain_file(pipeline_) && (text == text_ || !stale_.empty());
    const Chain now = with_texts(
        is_forgiven ? catalogue_.parse(text, pipeline_, &stale) : catalogue_.open(pipeline_), text);

    std::map<std::string, std::shared_ptr<const Stage>> stages;
    const auto reload_stage = [&](const Stage& stage) {
        const std::string use = stage.use(stage.path);
        if (!stages.contains(use)) stages[use] = catalogue_.stage(use);
        return stages[use];
    };
    const auto as_arranged = [&](const Chain& mine) {
        return with_merged_values(same_arrangement(mine, filed_) ? now : with_stages(mine, reload_stage),
                                  filed_, mine, now);
    };
    const bool gives_way = text != text_ && is_rearranged() && !same_arrangement(now, filed_);
    const Chain merged = gives_way ? with_merged_values(now, filed_, chain_, now) : as_arranged(chain_);

    warn_of(stale_ = stale);
    if (gives_way) {
        undone_to_.push_back(chain_);
        warnings_.push_back(fmt::format(
            "{} has new stages or wiring, which replace those in the panel. Undo brings yours back.",
            pipeline_));
    }
    for (std::vector<Chain>* history : {&undone_to_, &redone_to_}) {
        for (Chain& chain : *history) {
            try {
                chain = as_arranged(chain);
            } catch (const Error&) {
                continue;  // a kernel that has left the chain may be gone; its last good form will do
            }
        }
    }
    saved_ = with_merged_values(now, filed_, saved_, now);
    chain_ = merged;
    filed_ = now;
    text_ = text;
}

std::string Document::text() const {
    return chain_text(chain_, text_, [&](const std::string& kernel) {
        if (kernel.starts_with(built_in_prefix)) return kernel;
        return is_chain_file(pipeline_) ? path_from(pipeline_, kernel)
                                        : fs::absolute(kernel).generic_string();
    });
}

void Document::save(const std::string& path) {
    if (!is_chain_file(path)) throw Error("cannot save {}: a chain's file ends in .toml", path);
    if (files_have_changed()) reload();
    if (!fault_.empty()) throw Error("cannot save {} until this is mended: {}", path, fault_);
    // A demo's or a lesson's files are copied out beside it, so that the saved chain never depends on a
    // release.
    std::string demo = catalogue_.companions_of(pipeline_).empty() ? "" : pipeline_;
    const std::string text = chain_text(chain_, text_, [&](const std::string& kernel) {
        if (kernel.starts_with(built_in_prefix)) {
            const std::string home = fs::path(kernel).parent_path().filename().string();
            if (demo.empty()) demo = home.substr(home.find('-') + 1);
            return fs::path(kernel).filename().string();
        }
        return path_from(path, kernel);
    });
    if (std::error_code ignored; is_gone_ && path == pipeline_)
        fs::create_directories(fs::path(path).parent_path(), ignored);
    require_writable(path);
    copy_companions(catalogue_, demo, path);
    Chain reopened = with_texts(catalogue_.parse(text, path), text);
    if (!same_chain(reopened, chain_))
        throw Error("cannot save {}: it would not open as the same chain", path);
    write_file(path, text);
    watch_->add(path);
    pipeline_ = path;
    is_gone_ = false;
    warn_of(stale_ = {});
    text_ = text;
    for (std::vector<Chain>* history : {&undone_to_, &redone_to_})
        for (Chain& chain : *history) chain.name = reopened.name;
    chain_ = saved_ = filed_ = std::move(reopened);
}

}  // namespace cleave
