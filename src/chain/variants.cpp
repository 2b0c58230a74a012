#include "chain/variants.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "chain/shape.hpp"
#include "core/error.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

constexpr double max_group_side = 4096;

Strings stage_names_in(const Chain& chain, const Variant& variant) {
    return strings_of(ending_at(chain, variant.result).stages, &StageUse::name);
}

void add_run(std::vector<Strings>& runs, const Strings& typed, const Strings& stages) {
    Strings& run = runs.emplace_back();
    for (const std::string& name : typed) {
        const std::size_t index = require_name(stages, name, "stage");
        if (std::ranges::any_of(
                runs, [&](const Strings& each) { return std::ranges::count(each, stages[index]) > 0; }))
            throw Error("'{}' is fused twice", name);
        if (!run.empty() && (index == 0 || stages[index - 1] != run.back()))
            throw Error("only neighbours can be fused, and '{}' does not follow '{}'", name, run.back());
        run.push_back(stages[index]);
    }
}

std::optional<std::vector<Strings>> read_runs(const toml::node& node, const Strings& stages) {
    if (lower_case(node.value_or(std::string())) == "auto") return std::nullopt;
    const toml::array* array = node.as_array();
    if (array == nullptr || !(array->empty() || array->is_homogeneous(toml::node_type::array)))
        fail_at(node, R"('fuse' takes lists of stages, as [["a", "b"], ["c", "d"]], or "auto")");
    std::vector<Strings> runs;
    for (const toml::node& item : *array) {
        const Strings typed = texts_of(item, "fuse");
        with_location(item, [&] { add_run(runs, typed, stages); });
    }
    return runs;
}

/// Sets the work-group size for a stage, or for one of its passes if `stage` is "STAGE/PASS".
void add_group_size(Variant& variant, const Chain& chain, std::string_view stage, std::string_view size) {
    Strings launched;
    for (const StageUse& use : ending_at(chain, variant.result).stages) {
        for (const std::string& result : use.other_results()) launched.push_back(use.name + '/' + result);
        launched.push_back(use.name);
    }
    Extent& sides = variant.group_sizes[launched[require_name(launched, trimmed(stage), "stage")]];
    const auto numbers = split(size, "xX, []");
    for (const std::size_t axis : {0, 1}) {
        const double side = numbers.size() == 2 ? parse_number(numbers[axis]).value_or(0) : 0;
        if (side < 1 || side > max_group_side || side != static_cast<int>(side))
            throw Error("a work-group has two whole sides, from 1 to {}, not '{}'", max_group_side, size);
        sides.at(axis) = static_cast<std::size_t>(side);
    }
}

std::string fuse_text(const std::optional<std::vector<Strings>>& runs) {
    return runs ? toml_list(strings_of(*runs, toml_strings)) : toml_string("auto");
}

void write_fuse(TableText& table, const Variant& variant) {
    std::optional<std::vector<Strings>> runs = std::vector<Strings>{};
    if (const toml::node* fuse = table.find("fuse"); fuse != nullptr && fuse->is_array())
        for (const toml::node& run : *fuse->as_array()) runs->push_back(texts_of(run, "fuse"));
    else if (fuse != nullptr)
        runs.reset();
    if (lower_case(fuse_text(runs)) != lower_case(fuse_text(variant.fuse)))
        table.set("fuse", fuse_text(variant.fuse));
}

void write_group_sizes(TableText& table, const Variant& variant) {
    const auto written = [&] {
        const toml::node* sizes = table.find("group_sizes");
        return sizes != nullptr ? entries_of(*sizes, "group_sizes")
                                : std::vector<std::pair<std::string, const toml::node*>>();
    };
    const Strings launches = strings_of(variant.group_sizes, [](const auto& entry) { return entry.first; });
    for (std::size_t i = written().size(); i-- > 0;)
        if (const auto entry = written()[i]; !find_name(launches, trimmed(entry.first))) {
            table.file().erase(*entry.second);
            if (written().empty()) table.erase("group_sizes");
        }
    for (const auto& [launch, size] : variant.group_sizes) {
        const auto entries = written();
        const auto index =
            find_name(strings_of(entries, [](const auto& entry) { return trimmed(entry.first); }), launch);
        const std::string text = fmt::format("{}", size);
        if (!index)
            table.add("group_sizes", launch, text);
        else if (split(value_text(*entries[*index].second), "xX, []") != split(text, ", []"))
            table.file().replace(*entries[*index].second, text);
    }
}

}  // namespace

Variant read_variant(const toml::table& table, const Chain& chain) {
    const TomlFields fields(table, {"name", "about", "fuse", "result", "shape", "group_sizes", "transfers"});
    const toml::node& name = fields.require("name");
    Variant variant{*fields.text("name"), fields.text("about").value_or(""), std::vector<Strings>{}};
    if (variant.name.empty() || std::ranges::count(chain.variants, variant.name, &Variant::name) > 0)
        fail_at(name, "each variant needs a name of its own");
    if (const auto result = fields.text("result"))
        variant.result = with_location(fields.require("result"),
                                       [&] { return ending_at(chain, *result).stages.back().name; });
    if (const toml::node* fuse = fields.find("fuse"))
        variant.fuse = read_runs(*fuse, stage_names_in(chain, variant));
    if (const auto shape = fields.choice("shape", shape_names())) variant.shape = shape_names()[*shape];
    if (const toml::node* sizes = fields.find("group_sizes")) {
        for (const auto& entry : entries_of(*sizes, "group_sizes"))
            with_location(*entry.second,
                          [&] { add_group_size(variant, chain, entry.first, value_text(*entry.second)); });
    }
    variant.transfers = fields.flag("transfers").value_or(false);
    return variant;
}

void write_variant(TableText table, const Variant& variant) {
    const auto write = [&](const std::string& key, const std::string& word) {
        const toml::node* old = table.find(key);
        if (lower_case(old != nullptr ? old->value_or("") : "") == lower_case(word)) return;
        word.empty() ? table.erase(key) : table.set(key, toml_string(word));
    };
    write("name", variant.name);
    write("result", variant.result);
    write_fuse(table, variant);
    write("shape", variant.shape);
    write_group_sizes(table, variant);
    if (const toml::node* old = table.find("transfers");
        (old != nullptr && old->value_or(false)) != variant.transfers)
        table.set("transfers", variant.transfers ? "true" : "false");
}

Variant as_custom(Variant variant) {
    variant.name = "custom";
    variant.about = "Your own cuts";
    return variant;
}

Variant custom_variant(const Chain& chain, Variant base, const std::string& fuse,
                       const Strings& group_sizes) {
    if (lower_case(fuse) == "auto") {
        base.fuse.reset();
    } else if (!fuse.empty()) {
        base.fuse.emplace();
        for (const std::string_view run :
             split(lower_case(fuse) == "none" ? "" : std::string_view(fuse), ",;")) {
            const Strings typed = strings_of(split(run, "+"), trimmed);
            if (typed.size() < 2)
                throw Error(
                    "--fuse joins stages with + and parts runs with commas, as a+b,c+d; '{}' is alone",
                    trimmed(run));
            add_run(*base.fuse, typed, stage_names_in(chain, base));
        }
    }
    for (const std::string_view setting : group_sizes) {
        const auto equals = setting.find('=');
        if (equals == std::string_view::npos)
            throw UsageError("--group-size takes STAGE=WxH, not '{}'", setting);
        add_group_size(base, chain, setting.substr(0, equals), setting.substr(equals + 1));
    }
    return as_custom(std::move(base));
}

std::string in_words(const Variant& variant) {
    const auto joined = [](const Strings& run) { return fmt::format("{}", fmt::join(run, "+")); };
    std::string words = !variant.fuse ? "the planner's cuts"
                        : variant.fuse->empty()
                            ? "nothing fused"
                            : fmt::format("fuse {}", fmt::join(strings_of(*variant.fuse, joined), ","));
    if (!variant.shape.empty()) words += fmt::format("; {} shape", variant.shape);
    for (const auto& [stage, size] : variant.group_sizes)
        words += fmt::format("; {} in groups of {}x{}", stage, size[0], size[1]);
    return words;
}

}  // namespace cleave
