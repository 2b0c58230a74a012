#include "language/tuned_kernel.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

Format format_of(const typed::Function& entry, std::string_view name) {
    const auto argument = std::ranges::find(entry.arguments, name, &typed::Argument::name);
    if (const auto format = argument != entry.arguments.end() ? format_named(argument->type) : std::nullopt)
        return *format;
    throw Error(entry.origin, "a tuned kernel needs a buffer of pixels called '{}'", name);
}

}  // namespace

TunedKernel load_tuned_kernel(const std::string& path, const ReadText& read) {
    const std::string text = read(path);
    const toml::table directives = parse_directives(text, path);
    check_format(directives, true);
    const Strings keys{"format", "shape", "replaces", "rows", "groups", "group_size"};
    const TomlFields fields(directives, keys);
    for (const std::string& key : keys)
        if (key != "rows") fields.require(key);

    TunedKernel tuned;
    tuned.path = path;
    tuned.device_class = static_cast<DeviceClass>(*fields.choice("shape", {"cpu", "gpu"}));
    tuned.replaces = texts_of(fields.require("replaces"), "replaces");
    tuned.rows = fields.expression("rows");
    tuned.groups = *fields.pair("groups");
    tuned.group_size = *fields.pair("group_size");
    return tuned;
}

TunedSignature read_signature(const TunedKernel& tuned, const ReadText& read, Parser& parser) {
    const auto module = parser.parse(
        {.path = tuned.path, .source = expand_includes(tuned.path, read), .wants_bodies = false});
    typed::require_no_errors(module->diagnostics);
    const auto entry =
        std::ranges::find(module->functions, typed::Function::Role::Kernel, &typed::Function::role);
    if (entry == module->functions.end()) throw Error("{} holds no kernel", tuned.path);
    return {entry->name, entry->arguments, format_of(*entry, "in"), format_of(*entry, "out"),
            std::ranges::count(entry->arguments, "in_width", &typed::Argument::name) > 0};
}

}  // namespace cleave
