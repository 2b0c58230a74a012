#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

// The program stores its own state in folders of JSON files. Each file states its format version.
namespace cleave {

using JsonRecord = nlohmann::ordered_json;

/// Returns the folder's records by path. A file that is damaged, too large or of another format is skipped,
/// so that only its own contents are lost.
std::map<std::filesystem::path, JsonRecord> read_records(const std::filesystem::path& folder, int format);

/// Writes a record, and creates its folder if necessary.
void write_record(const std::filesystem::path& file, const JsonRecord& record);

}  // namespace cleave
