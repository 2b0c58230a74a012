#include "show/playlist.hpp"

#include <fmt/format.h>

#include "language/includes.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_entries = 256;

void read_times(const TomlFields& fields, PlaylistItemSpec& entry) {
    entry.seconds = fields.number("seconds", {0.1, 86400}).value_or(entry.seconds);
    entry.fade_s = fields.number("fade", {0, 60}).value_or(entry.fade_s);
}

PlaylistItemSpec read_entry(const toml::table& table, PlaylistItemSpec entry, const std::string& path) {
    const TomlFields fields(table, {"pipeline", "preset", "variant", "params", "inputs", "seconds", "fade"});
    entry.origin = origin_of(fields.require("pipeline"));
    entry.pipeline = *fields.text("pipeline");
    if (entry.pipeline.find('.') != std::string::npos) entry.pipeline = path_beside(path, entry.pipeline);
    entry.preset = fields.text("preset").value_or("");
    entry.variant = fields.text("variant").value_or("");
    if (const toml::node* params = fields.find("params")) {
        for (const auto& setting : entries_of(*params, "params")) {
            const std::string value =
                with_location(*setting.second, [&] { return value_text(*setting.second); });
            entry.settings.push_back(
                setting.first + '=' +
                (lower_case(value).ends_with(".cube") ? path_beside(path, value) : value));
        }
    }
    if (const toml::node* inputs = fields.find("inputs"))
        for (const std::string& input : texts_of(*inputs, "inputs"))
            entry.inputs.push_back(path_beside(path, input));
    read_times(fields, entry);
    return entry;
}

}  // namespace

std::vector<PlaylistItemSpec> parse_playlist(std::string_view text, const std::string& path) {
    const toml::table root = parse_toml(text, path);
    check_format(root, true);
    const TomlFields fields(root, {"format", "seconds", "fade", "play"});
    PlaylistItemSpec defaults;
    read_times(fields, defaults);
    const auto tables = fields.tables("play");
    if (tables.empty() || tables.size() > max_entries)
        fail_at(root, fmt::format("a playlist needs from 1 to {} of [[play]]", max_entries));
    std::vector<PlaylistItemSpec> entries(tables.size());
    for (std::size_t i = 0; i < tables.size(); ++i) entries[i] = read_entry(*tables[i], defaults, path);
    return entries;
}

}  // namespace cleave
