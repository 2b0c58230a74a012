#include "engine/json_records.hpp"

#include <string>
#include <utility>

#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

/// Limits the depth and the number of values, because nlohmann::json recurses to copy a record, and searches
/// an object linearly for each new key.
JsonRecord parse_record(const std::string& text) {
    constexpr int max_depth = 16, max_values = 16384;
    int values = 0;
    return JsonRecord::parse(text, [&](int depth, JsonRecord::parse_event_t event, const JsonRecord&) {
        using Event = JsonRecord::parse_event_t;
        if (event == Event::value || event == Event::object_start || event == Event::array_start) ++values;
        if (depth > max_depth || values > max_values) throw Error("the record is past the limits");
        return true;
    });
}

}  // namespace

std::map<std::filesystem::path, JsonRecord> read_records(const std::filesystem::path& folder, int format) {
    constexpr std::size_t max_bytes = std::size_t{16} << 20;
    std::map<std::filesystem::path, JsonRecord> records;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
         entry.increment(failure)) {
        try {
            if (entry->path().extension() != ".json" || !entry->is_regular_file()) continue;
            JsonRecord record = parse_record(read_file(entry->path(), max_bytes));
            if (record.at("format") == format) records.emplace(entry->path(), std::move(record));
        } catch (const std::exception&) {
            continue;
        }
    }
    return records;
}

void write_record(const std::filesystem::path& file, const JsonRecord& record) {
    std::error_code ignored;  // write_file reports a missing folder
    std::filesystem::create_directories(file.parent_path(), ignored);
    write_file(file, record.dump(2, ' ', false, JsonRecord::error_handler_t::replace) + '\n');
}

}  // namespace cleave
