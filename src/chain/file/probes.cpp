#include "chain/file/probes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cleave {
namespace {

constexpr std::size_t max_probes = 64, max_label_bytes = 80;

/// Returns a name or a unit. It must fit on one line of a chart, and in one cell of a table.
std::string read_probe_label(const TomlFields& fields, std::string_view key) {
    std::string label = fields.text(key).value_or("");
    const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 127; };
    if (label.size() > max_label_bytes || std::ranges::any_of(label, is_control))
        fail_at(fields.require(key),
                fmt::format("a probe's {} is one line of at most {} bytes", key, max_label_bytes));
    return label;
}

std::optional<ExpressionPair> read_probe_pixel(const TomlFields& fields) {
    const toml::node* node = fields.find("pixel");
    if (node == nullptr) return std::nullopt;
    if (!node->is_array() || node->as_array()->size() != 2) fail_at(*node, "'pixel' takes [x, y]");
    auto pixel = fields.pair("pixel");
    // The picture's size is not known yet, but any size shows up a mistyped expression.
    for (const Expression& place : *pixel) place.unrounded_value({{"width", 1}, {"height", 1}});
    return pixel;
}

std::optional<int> read_probe_channel(const TomlFields& fields) {
    const toml::node* node = fields.find("channel");
    if (node == nullptr) return std::nullopt;
    const auto channel = node->value_exact<std::int64_t>();
    if (!channel || *channel < 0 || *channel > 3) fail_at(*node, "'channel' takes 0, 1, 2 or 3");
    return static_cast<int>(*channel);
}

Probe read_probe(const toml::table& table, const Chain& chain) {
    const TomlFields fields(table, {"name", "stage", "unit", "pixel", "channel"});
    fields.require("name");
    const toml::node& stage_node = fields.require("stage");
    const std::string stage = *fields.text("stage");
    Probe probe{.name = read_probe_label(fields, "name"),
                .stage = with_location(stage_node, [&] { return result_named(chain, stage); }),
                .unit = read_probe_label(fields, "unit"),
                .pixel = read_probe_pixel(fields),
                .channel = read_probe_channel(fields),
                .origin = origin_of(table)};
    if (const auto use = std::ranges::find(chain.stages, probe.stage, &StageUse::name);
        use != chain.stages.end())
        probe.stands_in_for = use->stands_in_for;
    return probe;
}

}  // namespace

std::vector<Probe> read_probes(const std::vector<const toml::table*>& tables, const Chain& chain) {
    std::vector<Probe> probes;
    for (const toml::table* table : tables) {
        if (probes.size() == max_probes)
            fail_at(*table, fmt::format("a chain may have at most {} probes", max_probes));
        Probe probe = read_probe(*table, chain);
        if (trimmed(probe.name).empty() || std::ranges::count(probes, probe.name, &Probe::name) > 0)
            fail_at(*table, "each probe needs a name of its own");
        if (probe.name == "step" || probe.name == "frame" || probe.name == "time")
            fail_at(*table, fmt::format("a probe cannot be called '{}', because the table of probes already "
                                        "has such a column",
                                        probe.name));
        probes.push_back(std::move(probe));
    }
    return probes;
}

}  // namespace cleave
