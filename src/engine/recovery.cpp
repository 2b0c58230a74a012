#include "engine/recovery.hpp"

#include <chrono>

#include "engine/records.hpp"
#include "platform/environment.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

constexpr int recovery_format = 1;

bool is_whole(const Record& record) {
    try {
        record.at("inputs").get<Names>();
        for (const Record& chain : record.at("chains"))
            for (const char* key : {"pipeline", "text"}) chain.at(key).get<std::string>();
        return record.at("process").is_number_integer();
    } catch (const Record::exception&) {
        return false;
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
    for (const auto& [file, record] : read_records(folder, recovery_format)) {
        if (!is_whole(record)) continue;
        if (const int writer = record["process"]; writer != own_process_id() && is_running(writer)) continue;
        offered_ = {file, record["inputs"]};
        for (const Record& chain : record["chains"])
            offered_.chains.emplace_back(chain["pipeline"], chain["text"]);
    }
    const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
    own_file_ = folder / fmt::format("{}-{}.json", now, own_process_id());
}

Names Recovery::offer() const {
    return names_of(offered_.chains,
                    [](const auto& chain) { return fs::path(chain.first).filename().string(); });
}

void Recovery::restore(Session& session) {
    std::size_t restored = 0;
    for (const auto& chain : offered_.chains) {
        session.open_pipeline(chain.first);
        session.with_document([&](Document& document) {
            document.restore(chain.second);
            ++restored;
        });
    }
    if (session.inputs().empty())
        for (const std::string& input : offered_.inputs) session.open_file(input);
    keep(session);
    if (restored == offered_.chains.size()) discard();
    offered_ = {};
}

void Recovery::discard() {
    std::error_code ignored;
    fs::remove(std::exchange(offered_, {}).file, ignored);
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
        Record record{{"format", recovery_format},
                      {"process", own_process_id()},
                      {"inputs", names_of(session.inputs(), [](const Input& input) {
                           return fs::absolute(input.name).string();
                       })}};
        for (const Document* document : documents)
            record["chains"].push_back(
                {{"pipeline", from_anywhere(document->pipeline())}, {"text", document->text()}});
        const std::string text =
            documents.empty() ? "" : record.dump(-1, ' ', false, Record::error_handler_t::replace);
        if (std::exchange(written_, text) == text) return;
        if (text.empty())
            fs::remove(own_file_);
        else
            write_record(own_file_, record);
    } catch (const std::exception&) {
        return;
    }
}

}  // namespace cleave
