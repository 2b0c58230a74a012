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

/// Returns the usual spelling of a stage's name, or of "STAGE/PASS".
std::string picture_named(const Chain& chain, const Variant& variant, std::string_view typed) {
    Strings names;
    for (const StageUse& use : ending_at(chain, variant.result).stages) {
        for (const std::string& result : use.other_results()) names.push_back(use.name + '/' + result);
        names.push_back(use.name);
    }
    return names[require_name(names, trimmed(typed), "stage")];
}

void add_placement(Variant& variant, const Chain& chain, std::string_view picture,
                   std::string_view placement) {
    variant.schedule[picture_named(chain, variant, picture)] = placement_named(trimmed(placement));
}

void add_group_size(Variant& variant, const Chain& chain, std::string_view stage, std::string_view size) {
    Extent& sides = variant.group_sizes[picture_named(chain, variant, stage)];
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

/// Updates the table under `key`, which has a setting for each of some pictures. Spellings of a value that
/// differ only in letter case or in their separators count as equal.
template <typename Setting, typename Spell>
void write_settings(TableText& table, const std::string& key, const std::map<std::string, Setting>& settings,
                    Spell spell) {
    const auto written = [&] {
        const toml::node* old = table.find(key);
        return old != nullptr ? entries_of(*old, key)
                              : std::vector<std::pair<std::string, const toml::node*>>();
    };
    const auto words_of = [](const std::string& text) {
        return strings_of(split(lower_case(text), "x, []\""), trimmed);
    };
    const Strings pictures = strings_of(settings, [](const auto& entry) { return entry.first; });
    for (std::size_t i = written().size(); i-- > 0;)
        if (const auto entry = written()[i]; !find_name(pictures, trimmed(entry.first))) {
            table.file().erase(*entry.second);
            if (written().empty()) table.erase(key);
        }
    for (const auto& [picture, setting] : settings) {
        const auto entries = written();
        const auto index =
            find_name(strings_of(entries, [](const auto& entry) { return trimmed(entry.first); }), picture);
        const std::string text = spell(setting);
        if (!index)
            table.add(key, picture, text);
        else if (words_of(value_text(*entries[*index].second)) != words_of(text))
            table.file().replace(*entries[*index].second, text);
    }
}

/// Splits an option's value, such as "blur=32x4", at its equals sign.
std::pair<std::string_view, std::string_view> name_and_value(std::string_view setting,
                                                             std::string_view usage) {
    const auto equals = setting.find('=');
    if (equals == std::string_view::npos) throw UsageError("{}, not '{}'", usage, setting);
    return {setting.substr(0, equals), setting.substr(equals + 1)};
}

}  // namespace

Variant read_variant(const toml::table& table, const Chain& chain) {
    const TomlFields fields(
        table, {"name", "about", "fuse", "result", "shape", "group_sizes", "transfers", "schedule"});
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
    if (const toml::node* schedule = fields.find("schedule")) {
        for (const auto& entry : entries_of(*schedule, "schedule"))
            with_location(*entry.second,
                          [&] { add_placement(variant, chain, entry.first, value_text(*entry.second)); });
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
    write_settings(table, "group_sizes", variant.group_sizes,
                   [](Extent size) { return fmt::format("{}", size); });
    write_settings(table, "schedule", variant.schedule,
                   [](Placement placement) { return toml_string(name_of(placement)); });
    if (const toml::node* old = table.find("transfers");
        (old != nullptr && old->value_or(false)) != variant.transfers)
        table.set("transfers", variant.transfers ? "true" : "false");
}

Variant as_custom(Variant variant) {
    variant.name = "custom";
    variant.about = "Your own cuts";
    return variant;
}

Variant custom_variant(const Chain& chain, Variant base, const std::string& fuse, const Strings& group_sizes,
                       const Strings& schedule) {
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
        const auto [stage, size] = name_and_value(setting, "--group-size takes STAGE=WxH");
        add_group_size(base, chain, stage, size);
    }
    for (const std::string_view setting : schedule) {
        const auto [picture, placement] =
            name_and_value(setting, "--schedule takes STAGE=inline|local|stored");
        add_placement(base, chain, picture, placement);
    }
    return as_custom(std::move(base));
}

std::string in_words(const Variant& variant) {
    const auto joined = [](const Strings& run) { return fmt::format("{}", fmt::join(run, "+")); };
    std::string words = !variant.fuse ? "the planner's cuts"
                        : variant.fuse->empty()
                            ? "nothing fused"
                            : fmt::format("fuse {}", fmt::join(strings_of(*variant.fuse, joined), ","));
    for (const auto& [picture, placement] : variant.schedule)
        words += fmt::format("; {} {}", picture, name_of(placement));
    if (!variant.shape.empty()) words += fmt::format("; {} shape", variant.shape);
    for (const auto& [stage, size] : variant.group_sizes)
        words += fmt::format("; {} in groups of {}x{}", stage, size[0], size[1]);
    return words;
}

}  // namespace cleave
