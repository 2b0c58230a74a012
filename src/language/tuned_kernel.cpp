#include "language/tuned_kernel.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "language/opencl_c/tokens.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

Format format_of(const Function& entry, std::string_view name) {
    const auto argument = std::ranges::find(entry.arguments, name, &FunctionArgument::name);
    if (argument != entry.arguments.end()) {
        if (argument->has("Rgba8Target")) return Format::Rgba8;
        for (const std::string& word : argument->type)
            if (const auto format = format_named(word)) return *format;
    }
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
    for (const Function& function : outline_of(line_directive(1, path) + text).functions)
        if (function.has("kernel")) tuned.entry = function;
    tuned.device_class = static_cast<DeviceClass>(*fields.choice("shape", {"cpu", "gpu"}));
    tuned.replaces = texts_of(fields.require("replaces"), "replaces");
    tuned.rows = fields.expression("rows");
    tuned.groups = *fields.pair("groups");
    tuned.group_size = *fields.pair("group_size");
    tuned.input = format_of(tuned.entry, "in");
    tuned.output = format_of(tuned.entry, "out");
    tuned.resamples = std::ranges::count(tuned.entry.arguments, "in_width", &FunctionArgument::name) > 0;
    return tuned;
}

}  // namespace cleave
