#include "lessons/exercise.hpp"

#include <fmt/format.h>

#include <string_view>

#include "catalogue/catalogue.hpp"
#include "language/includes.hpp"
#include "model/report.hpp"

namespace cleave {
namespace {

std::pair<int, int> read_launches(const toml::node& node) {
    const toml::node_view ends(node);
    const int least = node.value_or(ends[0].value_or(0)), most = node.value_or(ends[1].value_or(0));
    if (least < 1 || most < least || ends[2])
        fail_at(node, "'launches' takes a whole number from 1, or [least, most]");
    return {least, most};
}

Exercise::Targets read_targets(const TomlFields& fields) {
    constexpr Range share{0, 1}, per_pixel{0, 1e6};
    return {fields.number("active_lanes", share),
            fields.number("coalescing", share),
            fields.number("bank_conflicts", {1, model::warp_size}),
            fields.number("accesses_per_pixel", per_pixel),
            fields.number("operations_per_pixel", per_pixel),
            fields.number("items_per_pixel", per_pixel)};
}

}  // namespace

Exercise read_exercise(const toml::table& table, const std::string& path) {
    const TomlFields fields(table, {"starter", "answer", "launches", "checkpoints", "sets", "needs", "avoids",
                                    "active_lanes", "coalescing", "bank_conflicts", "accesses_per_pixel",
                                    "operations_per_pixel", "items_per_pixel", "exact"});
    const auto chain_file = [&](std::string_view key) {
        const toml::node& name = fields.require(key);
        if (!lower_case(*fields.text(key)).ends_with(".toml"))
            fail_at(name, fmt::format("'{}' takes a .toml chain", key));
        return path_beside(path, *fields.text(key));
    };
    const auto list = [&](std::string_view key) {
        return fields.find(key) != nullptr ? texts_of(fields.require(key), key) : Strings{};
    };
    const toml::node* launches = fields.find("launches");
    return {chain_file("starter"),
            chain_file("answer"),
            launches != nullptr ? std::optional(read_launches(*launches)) : std::nullopt,
            list("checkpoints"),
            list("sets"),
            list("needs"),
            list("avoids"),
            read_targets(fields),
            fields.flag("exact").value_or(false)};
}

}  // namespace cleave
