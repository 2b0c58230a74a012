#include "cli/option_rules.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cleave {
namespace {

void refuse_any_of(const Options& options, const Strings& idle, std::string_view why) {
    if (const auto found = std::ranges::find_first_of(options.given, idle); found != options.given.end())
        throw UsageError("{} means nothing {}", *found, why);
}

}  // namespace

void refuse_idle_options(const Options& options) {
    if (options.forget) refuse_any_of(options, {"--seconds", "--exhaustive"}, "with --forget");
    if (options.all_shapes) refuse_any_of(options, {"--shape"}, "with --all-shapes");
    if (options.command != "check") return;
    if (options.interop.empty()) refuse_any_of(options, {"--egl"}, "without --interop");
    if (options.each.empty()) return;
    const std::string_view why = "with --each, which marks each answer as it stands";
    refuse_any_of(options, {"--variant", "--fuse", "--group-size", "--preset", "--camera"}, why);
    refuse_any_of(options, options.reading_options, why);
}

void refuse_idle_reading_options(const Options& options, std::span<const Input> inputs) {
    if (inputs.empty())
        refuse_any_of(options, options.reading_options, "without an input; give one with -i FILE");
    for (const std::string& option : options.reading_options) {
        const auto has_no_use = [&](const Input& input) {
            const auto says_so = [&](const ReadNote& remark) {
                return remark.kind == ReadNote::Kind::IdleOption && remark.text == option;
            };
            return std::ranges::any_of(input.remarks, says_so) ||
                   (input.frame_source && input.frame_source->is_live());
        };
        if (std::ranges::all_of(inputs, has_no_use))
            throw Error("{} means nothing to {}", option,
                        inputs.size() == 1 ? "a file such as " + inputs[0].name : "any of the inputs");
    }
}

}  // namespace cleave
