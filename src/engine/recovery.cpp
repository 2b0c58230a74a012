#include "engine/recovery.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "platform/environment.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int recovery_format = 1;
constexpr std::size_t most_recovery_bytes = std::size_t{16} << 20;

/// Null unless it is whole, and of a format that this release knows.
Json read_record(const fs::path& file) {
    try {
        if (!fs::is_regular_file(file)) return {};
        const Json record = Json::parse(read_file(file, most_recovery_bytes));
        record.at("inputs").get<Names>();
        for (const Json& chain : record.at("chains"))
            for (const char* key : {"pipeline", "text"}) chain.at(key).get<std::string>();
        return record.at("format") == recovery_format && record.at("process").is_number_integer() ? record
                                                                                                  : Json();
    } catch (const std::exception&) {
        return {};
    }
}

std::string from_anywhere(const std::string& pipeline) {
    return fs::path(pipeline).has_extension() ? fs::absolute(pipeline).string() : pipeline;
}

}  // namespace

fs::path Recovery::usual_folder() {
    return state_folder() / "unsaved";
}

// Files are named for their time first, so the greatest name is the latest.
Recovery::Recovery(const fs::path& folder) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
        const Json record = entry->path().extension() == ".json" ? read_record(entry->path()) : Json();
        if (record.is_null() || entry->path() < offered_file_) continue;
        if (const int writer = record["process"]; writer != own_process_id() && is_running(writer)) continue;
        offered_file_ = entry->path();
        offer_ = names_of(record["chains"], [](const Json& chain) {
            return fs::path(chain["pipeline"].get<std::string>()).filename().string();
        });
    }
    const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
    own_file_ = folder / fmt::format("{}-{}.json", now, own_process_id());
}

void Recovery::restore(Session& session) {
    const Json record = read_record(offered_file_);
    offer_.clear();
    if (record.is_null()) return;
    bool whole = true;
    for (const Json& chain : record["chains"]) {
        session.open_pipeline(chain["pipeline"]);
        bool restored = false;
        session.with_document([&](Document& document) {
            document.restore(chain["text"]);
            restored = true;
        });
        whole = whole && restored;
    }
    if (session.inputs().empty())
        for (const Json& input : record["inputs"]) session.open_file(input);
    keep(session);
    if (whole) discard();
}

void Recovery::discard() {
    std::error_code ignored;
    fs::remove(offered_file_, ignored);
    offer_.clear();
}

void Recovery::keep(const Session& session) {
    auto documents = session.documents();
    std::erase_if(documents, [](const Document* document) { return !document->is_modified(); });
    write(session, documents);
}

void Recovery::keep_at_exit(const Session& session) {
    auto documents = session.documents();
    std::erase_if(documents, [](const Document* document) {
        return !document->is_modified() ||
               !(document->has_other_steps() || is_chain_file(document->pipeline()));
    });
    write(session, documents);
}

void Recovery::write(const Session& session, const std::vector<const Document*>& documents) {
    try {
        Json record{{"format", recovery_format},
                    {"process", own_process_id()},
                    {"inputs", names_of(session.inputs(), [](const Input& input) {
                         return fs::absolute(input.name).string();
                     })}};
        for (const Document* document : documents)
            record["chains"].push_back(
                {{"pipeline", from_anywhere(document->pipeline())}, {"text", document->text()}});
        const std::string text =
            documents.empty() ? "" : record.dump(2, ' ', false, Json::error_handler_t::replace);
        if (std::exchange(written_, text) == text) return;
        if (text.empty()) {
            fs::remove(own_file_);
        } else {
            fs::create_directories(own_file_.parent_path());
            write_file(own_file_, text);
        }
    } catch (const std::exception&) {
        return;
    }
}

}  // namespace cleave
