#include "session/unsaved_work_store.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <map>
#include <utility>

#include "catalogue/catalogue_files.hpp"
#include "engine/json_records.hpp"
#include "platform/file_system.hpp"
#include "platform/user_folders.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

// Format 2 adds the editor's drafts. A record without any keeps format 1, which every release can read.
constexpr int chains_format = 1, drafts_format = 2;

std::map<fs::path, JsonRecord> unsaved_records_in(const fs::path& folder) {
    auto records = read_records(folder, chains_format);
    records.merge(read_records(folder, drafts_format));
    return records;
}

/// JSON holds only UTF-8, and a file may have a comment in another encoding. Such a text is stored as hex.
JsonRecord exact_record_of(const std::optional<std::string>& text) {
    if (!text) return nullptr;
    try {
        std::ignore = JsonRecord(*text).dump();
        return *text;
    } catch (const JsonRecord::type_error&) {
        const std::vector<unsigned char> bytes(text->begin(), text->end());
        return {{"hex", fmt::format("{:02x}", fmt::join(bytes, ""))}};
    }
}

std::optional<std::string> exact_text_in(const JsonRecord& record) {
    if (record.is_null()) return std::nullopt;
    if (record.is_string()) return record.get<std::string>();
    const auto hex = record.at("hex").get<std::string>();
    std::string text;
    for (std::size_t i = 0; i < hex.size(); i += 2)
        text += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    return text;
}

/// Returns the path of a record's lock file. The window that writes the record holds the lock, which shows
/// that the record is in use. A process id could not show that, because ids are reused.
fs::path lock_of(fs::path record) {
    return record.replace_extension(".lock");
}

bool is_in_use(const fs::path& record) {
    std::error_code ignored;
    if (!fs::is_regular_file(lock_of(record), ignored)) return false;
    return is_locked(Descriptor::open(lock_of(record), Descriptor::Opening::Read));
}

void remove_record(const fs::path& record) {
    std::error_code ignored;
    fs::remove(record, ignored);
    fs::remove(lock_of(record), ignored);
}

JsonRecord record_of(const UnsavedWork& work) {
    const bool is_file = fs::path(work.pipeline).has_extension();
    JsonRecord chain{{"pipeline", is_file ? fs::absolute(work.pipeline).string() : work.pipeline},
                     {"text", work.text},
                     {"base", work.base ? JsonRecord(*work.base) : JsonRecord()},
                     {"sources", work.sources}};
    if (work.overruled) chain["overruled"] = *work.overruled;
    if (!work.has_chain_edits) chain["only_drafts"] = true;
    for (const Draft& draft : work.drafts)
        chain["drafts"].push_back({{"path", exact_record_of(fs::absolute(draft.path).string())},
                                   {"text", exact_record_of(draft.text)},
                                   {"base", exact_record_of(draft.base)},
                                   {"running", exact_record_of(draft.running)}});
    return chain;
}

UnsavedWork work_in(const JsonRecord& chain) {
    const auto text = [&](const char* key) -> std::optional<std::string> {
        if (!chain.contains(key) || chain[key].is_null()) return std::nullopt;
        return chain[key].get<std::string>();
    };
    std::vector<Draft> drafts;
    for (const JsonRecord& draft : chain.value("drafts", JsonRecord::array()))
        drafts.push_back({exact_text_in(draft.at("path")).value(), exact_text_in(draft.at("text")).value(),
                          exact_text_in(draft.at("base")), exact_text_in(draft.at("running"))});
    return {chain.at("pipeline").get<std::string>(),
            chain.at("text").get<std::string>(),
            text("base"),
            text("overruled"),
            chain.value("sources", std::map<std::string, std::string>()),
            drafts,
            !chain.value("only_drafts", false)};
}

/// Older releases did not store a base. The chain's file can serve as one if it has not changed since the
/// record was written. That does not hold for a record of several chains, which may have been rewritten
/// because of another chain.
void infer_base(UnsavedWork& work, const JsonRecord& chains, const fs::path& record) {
    if (chains.size() > 1 || chains[0].contains("base") || !is_chain_file(work.pipeline)) return;
    try {
        std::string text = read_user_text(work.pipeline);
        if (is_older(stamp_of(work.pipeline), stamp_of(record))) work.base = std::move(text);
    } catch (const std::exception&) {
        return;
    }
}

/// Returns the offers in a record, or none if the record is damaged.
std::vector<UnsavedWorkStore::Offer> offers_in(const fs::path& file, const JsonRecord& record) {
    std::vector<UnsavedWorkStore::Offer> offers;
    try {
        for (const JsonRecord& chain : record.at("chains")) {
            offers.push_back(
                {work_in(chain), record.at("inputs").get<Strings>(), file, fs::last_write_time(file)});
            infer_base(offers.back().work, record["chains"], file);
        }
    } catch (const std::exception&) {
        return {};
    }
    return offers;
}

/// Removes the offer's chain from its record. The record is read again first, because another window may have
/// removed other chains from it.
void withdraw(const UnsavedWorkStore::Offer& offer) {
    try {
        JsonRecord record = unsaved_records_in(offer.record.parent_path()).at(offer.record);
        JsonRecord others = JsonRecord::array();
        for (JsonRecord chain : record["chains"]) {
            if (chain["pipeline"] == offer.work.pipeline && chain["text"] == offer.work.text) continue;
            // A null base stops infer_base from trusting the date of the rewritten record.
            if (!chain.contains("base")) chain["base"] = nullptr;
            others.push_back(std::move(chain));
        }
        if (others.empty()) return remove_record(offer.record);
        record["chains"] = std::move(others);
        write_record(offer.record, record);
        fs::last_write_time(offer.record, offer.time);
    } catch (const std::exception&) {
        return;
    }
}

/// Returns strings that change whenever there may be other work to keep.
Strings state_of(const std::vector<const Document*>& documents, Strings inputs) {
    for (const Document* document : documents)
        inputs.push_back(fmt::format("{} {} {}", document->revision(), document->open_files()->revision(),
                                     document->pipeline()));
    return inputs;
}

/// Returns why the work could not be restored, or an empty string if it was.
std::string restore_to(Workspace& workspace, const UnsavedWork& work) {
    std::string failure;
    const auto attempt = [&](const auto& step) {
        try {
            if (failure.empty()) step();
        } catch (const std::exception& error) {
            failure = describe(error);
        }
    };
    for (const Draft& draft : work.drafts) attempt([&] { workspace.open_files().restore(draft); });
    workspace.open_pipeline(work.pipeline);
    workspace.with_document([&](Document& document) { attempt([&] { document.restore(work); }); });
    return failure;
}

bool are_open(const std::vector<Draft>& drafts, SourceFiles& files) {
    return std::ranges::all_of(drafts, [&](const Draft& draft) {
        const SourceFile* file = files.find(draft.path);
        return file != nullptr && file->editor().text() == draft.text;
    });
}

}  // namespace

std::string UnsavedWorkStore::Offer::label() const {
    const auto minutes = (fs::file_time_type::clock::now() - time) / std::chrono::minutes(1);
    const std::string age = minutes < 2         ? "just now"
                            : minutes < 120     ? fmt::format("{} minutes ago", minutes)
                            : minutes / 60 < 48 ? fmt::format("{} hours ago", minutes / 60)
                                                : fmt::format("{} days ago", minutes / 60 / 24);
    const fs::path path = work.pipeline;
    Strings names{path.filename().string()};
    for (const Draft& draft : work.drafts)
        if (std::string name = fs::path(draft.path).filename().string(); name != names[0])
            names.push_back(std::move(name));
    return fmt::format("{}, {}{}", fmt::join(names, " and "), age,
                       path.has_parent_path() ? ", in " + path.parent_path().string() : "");
}

fs::path UnsavedWorkStore::default_folder() {
    return state_folder() / "unsaved";
}

// File names begin with their time, and a record's last chain is the one that was open. So reversing the
// offers puts the latest first.
UnsavedWorkStore::UnsavedWorkStore(const fs::path& folder) {
    for (const auto& [file, record] : unsaved_records_in(folder))
        if (!is_in_use(file)) std::ranges::move(offers_in(file, record), std::back_inserter(offers_));
    std::ranges::reverse(offers_);
    const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
    own_record_ = folder / fmt::format("{}-{}.json", now, own_process_id());
}

void UnsavedWorkStore::restore(Session& session, std::optional<std::size_t> only) {
    const Document* was_open = &session.workspace().document();
    std::string to_open = was_open->pipeline();
    std::optional<Strings> inputs;
    std::vector<Offer> remaining;
    for (std::size_t i = 0; i < offers_.size(); ++i) {
        Offer& offer = offers_[i];
        if (only.value_or(i) != i) {
            remaining.push_back(offer);
            continue;
        }
        offer.restore_error = restore_to(session.workspace(), offer.work);
        // A mistake in saved code keeps a chain from opening. Its drafts are open though, so the user can
        // mend it, and then restore the rest.
        const bool awaits_mending = !offer.restore_error.empty() && !offer.work.drafts.empty() &&
                                    session.workspace().document().error() &&
                                    are_open(offer.work.drafts, session.workspace().open_files());
        if (awaits_mending) {
            offer.work.drafts.clear();
            offer.restore_error = "the chain's own edits had to wait until its code was mended.";
        }
        if (!offer.restore_error.empty()) remaining.push_back(offer);
        if (!offer.restore_error.empty() && !awaits_mending) continue;
        if (!inputs || &session.workspace().document() == was_open) {
            to_open = session.workspace().document().pipeline();
            inputs = offer.inputs;
        }
        if (!awaits_mending && keep(session)) withdraw(offer);
    }
    offers_ = std::move(remaining);
    session.workspace().open_pipeline(to_open);
    if (inputs && session.workspace().inputs().empty() && !session.is_loading())
        for (const std::string& input : *inputs) session.open_file(input);
}

void UnsavedWorkStore::discard(std::optional<std::size_t> only) {
    for (std::size_t i = offers_.size(); i-- > 0;) {
        if (only.value_or(i) != i) continue;
        withdraw(offers_[i]);
        offers_.erase(offers_.begin() + static_cast<std::ptrdiff_t>(i));
    }
}

bool UnsavedWorkStore::keep(const std::vector<const Document*>& documents, const Strings& inputs) {
    writing_.wait();
    start_writing(documents, inputs);
    writing_.wait();
    return is_kept_;
}

void UnsavedWorkStore::keep_while_editing(const Session& session) {
    const auto documents = session.workspace().documents();
    if (is_writing()) return;
    start_writing(documents, strings_of(session.workspace().inputs(), &Input::name));
    const auto& files = session.workspace().open_files().by_key();
    if (std::ranges::none_of(files, [](const auto& file) { return file.second.is_modified(); }))
        writing_.wait();
}

bool UnsavedWorkStore::is_behind(const Session& session) const {
    return state_of(session.workspace().documents(),
                    strings_of(session.workspace().inputs(), &Input::name)) != last_seen_;
}

void UnsavedWorkStore::start_writing(const std::vector<const Document*>& documents, const Strings& inputs) {
    if (const Strings seen = state_of(documents, inputs); std::exchange(last_seen_, seen) == seen) return;
    std::vector<UnsavedWork> works;
    try {
        for (const Document* document : documents)
            if (document->is_modified()) works.push_back(document->unsaved_work());
    } catch (const std::exception&) {
        is_kept_ = false;
        return;
    }
    writing_ = pool_.submit([this, works = std::move(works), inputs] {
        try {
            write(works, inputs);
            is_kept_ = true;
        } catch (const std::exception&) {
            is_kept_ = false;
        }
    });
}

void UnsavedWorkStore::write(const std::vector<UnsavedWork>& works, const Strings& inputs) {
    JsonRecord chains = JsonRecord::array();
    for (const UnsavedWork& work : works) chains.push_back(record_of(work));
    const bool has_drafts =
        std::ranges::any_of(works, [](const UnsavedWork& work) { return !work.drafts.empty(); });
    // Older releases skip a record that has no "process" key.
    const JsonRecord record{
        {"format", has_drafts ? drafts_format : chains_format},
        {"process", own_process_id()},
        {"inputs", strings_of(inputs, [](const std::string& input) { return fs::absolute(input).string(); })},
        {"chains", chains}};
    const std::string text =
        chains.empty() ? "" : record.dump(-1, ' ', false, JsonRecord::error_handler_t::replace);
    if (text == written_) return;
    if (text.empty()) {
        remove_record(own_record_);
        lock_ = Descriptor();
    } else {
        fs::create_directories(own_record_.parent_path());
        if (!lock_) {
            lock_ = Descriptor::open(lock_of(own_record_), Descriptor::Opening::CreatePrivate);
            hold_lock(lock_);
        }
        write_record(own_record_, record);
    }
    written_ = text;
}

}  // namespace cleave
