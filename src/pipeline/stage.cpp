#include "pipeline/stage.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "pipeline/fields.hpp"

namespace cleave {
namespace {

constexpr std::array<std::string_view, 3> type_names{"float", "float4", "Rgba8"};

struct Supplied {
    std::string_view name;
    Stage::Binding::Role role;
};
constexpr std::array<Supplied, 6> supplied{{{"x", Stage::Binding::X},
                                            {"y", Stage::Binding::Y},
                                            {"width", Stage::Binding::Width},
                                            {"height", Stage::Binding::Height},
                                            {"time", Stage::Binding::Time},
                                            {"frame", Stage::Binding::Frame}}};

const Function& find_entry(const Stage& stage, std::string_view wanted) {
    std::vector<const Function*> entries;
    for (const Function& function : stage.outline.functions)
        if (function.has("stage")) entries.push_back(&function);
    if (entries.empty())
        throw Error("{}:1: no stage here; write one as `stage Pixel name(Image in, int x, int y) {{ … }}`",
                    stage.path);
    const Names names = names_of(entries, &Function::name);
    if (wanted.empty() && entries.size() > 1)
        throw Error("{0} holds {1}; name one, as {0}:{2}", stage.path, fmt::join(names, ", "), names[0]);
    if (wanted.empty()) return *entries[0];
    if (const auto place = find_name(names, wanted)) return *entries[*place];
    throw Error("{}: {}", stage.path, unknown_name("stage", wanted, names));
}

void read_signature(Stage& stage, const Function& entry, const Names& tables) {
    stage.name = entry.name;
    for (const FunctionArgument& argument : entry.arguments) {
        const auto* known = std::ranges::find(supplied, argument.name, &Supplied::name);
        if (argument.has("Image")) {
            stage.bindings.push_back({Stage::Binding::Input, stage.inputs.size()});
            stage.inputs.push_back(argument.name);
        } else if (known != supplied.end()) {
            stage.bindings.push_back({known->role});
        } else {
            stage.bindings.push_back({Stage::Binding::Parameter, stage.parameters.size()});
            stage.parameters.push_back(parameter_of(argument, tables));
        }
    }
    stage.returns = format_named(entry.words.back());
    if (!stage.returns && entry.words.back() != "Pixel")
        throw Error("{}: a stage returns Pixel, float, float4 or Rgba8, not {}", entry.origin,
                    entry.words.back());
    if (stage.inputs.empty() &&
        (!stage.returns || std::ranges::any_of(stage.parameters, &Parameter::is_limit)))
        throw Error("{}: Pixel, RangeMin and RangeMax follow an Image, and '{}' takes none", entry.origin,
                    stage.name);
}

void read_range(Stage& stage, const toml::node& node) {
    const toml::array* ends = node.as_array();
    if (node.value<std::string>() == "input" && !stage.inputs.empty())
        stage.keeps_range = true;
    else if (ends != nullptr && ends->size() == 2 && (*ends)[0].is_number() && (*ends)[1].is_number())
        stage.range = Range{(*ends)[0].value_or(0.0), (*ends)[1].value_or(0.0)};
    else
        fail_at(node, R"('range' takes [least, most], or "input" in a stage that has one)");
}

}  // namespace

std::string type_name(Format format) {
    return std::string(type_names.at(static_cast<std::size_t>(format)));
}

std::optional<Format> format_named(std::string_view type) {
    const auto* found = std::ranges::find(type_names, type);
    if (found == type_names.end()) return std::nullopt;
    return static_cast<Format>(found - type_names.begin());
}

std::size_t pixel_bytes(Format format) {
    return format == Format::Float4 ? 16 : 4;
}

bool Stage::uses(Binding::Role role) const {
    return std::ranges::find(bindings, role, &Binding::role) != bindings.end();
}

Stage load_stage(const std::string& path, std::string_view function, const ReadText& read,
                 const Names& tables) {
    const toml::table directives = parse_directives(read(path), path);
    check_format(directives, false);
    const Fields fields(directives, {"format", "about", "size", "reach", "range", "depth"});

    Stage stage;
    stage.path = path;
    stage.source = expand_includes(path, read);
    stage.outline = outline_of(stage.source);
    read_signature(stage, find_entry(stage, function), tables);

    stage.about = fields.text("about").value_or("");
    stage.size = fields.pair("size");
    stage.reach = fields.expression("reach");
    stage.keeps_depth = fields.choice("depth", {"input"}).has_value() && !stage.inputs.empty();
    if (const toml::node* range = fields.find("range")) read_range(stage, *range);
    return stage;
}

}  // namespace cleave
