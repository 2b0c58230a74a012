#include "session/unsaved_work_store.hpp"

#include <fmt/format.h>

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

constexpr int recovery_format = 1;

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
    return chain;
}

UnsavedWork work_in(const JsonRecord& chain) {
    const auto text = [&](const char* key) -> std::optional<std::string> {
        if (!chain.contains(key) || chain[key].is_null()) return std::nullopt;
        return chain[key].get<std::string>();
    };
    return {chain.at("pipeline").get<std::string>(), chain.at("text").get<std::string>(), text("base"),
            text("overruled"), chain.value("sources", std::map<std::string, std::string>())};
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
        JsonRecord record = read_records(offer.record.parent_path(), recovery_format).at(offer.record);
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

}  // namespace

std::string UnsavedWorkStore::Offer::label() const {
    const auto minutes = (fs::file_time_type::clock::now() - time) / std::chrono::minutes(1);
    const std::string age = minutes < 2         ? "just now"
                            : minutes < 120     ? fmt::format("{} minutes ago", minutes)
                            : minutes / 60 < 48 ? fmt::format("{} hours ago", minutes / 60)
                                                : fmt::format("{} days ago", minutes / 60 / 24);
    const fs::path path = work.pipeline;
    return fmt::format("{}, {}{}", path.filename().string(), age,
                       path.has_parent_path() ? ", in " + path.parent_path().string() : "");
}

fs::path UnsavedWorkStore::default_folder() {
    return state_folder() / "unsaved";
}

// File names begin with their time, and a record's last chain is the one that was open. So reversing the
// offers puts the latest first.
UnsavedWorkStore::UnsavedWorkStore(const fs::path& folder) {
    for (const auto& [file, record] : read_records(folder, recovery_format))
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
        offer.restore_error.clear();
        session.workspace().open_pipeline(offer.work.pipeline);
        session.workspace().with_document([&](Document& document) {
            try {
                document.restore(offer.work);
            } catch (const std::exception& error) {
                offer.restore_error = describe(error);
            }
        });
        if (!offer.restore_error.empty()) {
            remaining.push_back(offer);
            continue;
        }
        if (!inputs || &session.workspace().document() == was_open) {
            to_open = session.workspace().document().pipeline();
            inputs = offer.inputs;
        }
        if (keep(session)) withdraw(offer);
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
    Strings seen = inputs;
    for (const Document* document : documents)
        seen.push_back(fmt::format("{} {}", document->revision(), document->pipeline()));
    if (std::exchange(last_seen_, seen) == seen) return is_kept_;
    try {
        write(documents, inputs);
        return is_kept_ = true;
    } catch (const std::exception&) {
        return is_kept_ = false;
    }
}

void UnsavedWorkStore::write(const std::vector<const Document*>& documents, const Strings& inputs) {
    JsonRecord chains = JsonRecord::array();
    for (const Document* document : documents)
        if (document->is_modified()) chains.push_back(record_of(document->unsaved_work()));
    // Older releases skip a record that has no "process" key.
    const JsonRecord record{
        {"format", recovery_format},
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
