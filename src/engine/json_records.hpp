#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

// What the program stores for itself: folders of JSON files that each state their format.
namespace cleave {

using JsonRecord = nlohmann::ordered_json;

/// Passes over any file that is damaged, past the limits or of another format, which so costs only what it
/// would have saved.
std::map<std::filesystem::path, JsonRecord> read_records(const std::filesystem::path& folder, int format);

/// Makes its folder if need be.
void write_record(const std::filesystem::path& file, const JsonRecord& record);

}  // namespace cleave
