#include "lessons/warp_block.hpp"

#include <charconv>
#include <set>

#include "core/error.hpp"

namespace cleave {
namespace {

/// These are in the order of StepTopic.
Strings step_topic_names() {
    return {"branch", "global read", "global write", "local read", "local write", "barrier"};
}

std::size_t whole_number_in_block(std::string_view key, std::string_view value, std::size_t least) {
    std::size_t number = 0;
    const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), number);
    if (failure != std::errc{} || end != value.data() + value.size() || number < least)
        throw Error("'{}' needs a whole number from {} up, not '{}'", key, least, value);
    return number;
}

Extent group_in_block(std::string_view value) {
    const auto numbers = split(value, ", ");
    if (numbers.empty() || numbers.size() > 2)
        throw Error("'group' needs one number or two, such as 0, 0, not '{}'", value);
    return {whole_number_in_block("group", numbers.front(), 0),
            numbers.size() == 2 ? whole_number_in_block("group", numbers.back(), 0) : 0};
}

Strings variants_in_block(std::string_view value, const Chain& chain) {
    const Strings known = strings_of(chain.variants, &Variant::name);
    return strings_of(split(value, ","), [&](std::string_view name) {
        return known[require_name(known, trimmed(name), "variant")];
    });
}

}  // namespace

std::string name_of(StepTopic topic) {
    return step_topic_names().at(static_cast<std::size_t>(topic));
}

WarpBlock parse_warp_block(std::string_view text, const Chain& chain) {
    const Strings keys{"variant", "kernel", "show", "nth", "warp", "group"};
    WarpBlock block;
    std::set<std::string> given;
    for (const std::string_view whole_line : split(text, "\r\n")) {
        const std::string_view line = trimmed(whole_line);
        if (line.empty() || line.starts_with('#')) continue;
        const std::size_t sign = line.find('=');
        const std::string_view value = sign != line.npos ? trimmed(line.substr(sign + 1)) : "";
        if (value.empty()) throw Error("the line '{}' is not of the form key = value", line);
        const std::string& key = keys[require_name(keys, trimmed(line.substr(0, sign)), "key")];
        if (!given.insert(key).second) throw Error("'{}' is given twice", key);
        if (key == "variant") block.variants = variants_in_block(value, chain);
        if (key == "kernel") block.kernels = strings_of(split(value, ","), trimmed);
        if (key == "show")
            block.topic = static_cast<StepTopic>(require_name(step_topic_names(), value, "step"));
        if (key == "nth") block.nth = whole_number_in_block(key, value, 1);
        if (key == "warp") block.choice.warp = whole_number_in_block(key, value, 0);
        if (key == "group") block.choice.group = group_in_block(value);
    }
    if (block.variants.empty())
        throw Error("it needs a line that names a variant, such as variant = {}", chain.variant("").name);
    if (block.nth && !block.topic) throw Error("'nth' needs 'show', which says what kind of step to count");
    if (block.kernels.size() > 1 && block.kernels.size() != block.variants.size())
        throw Error("'kernel' needs one name, or one for each variant");
    const std::string common = block.kernels.empty() ? "" : block.kernels.front();
    block.kernels.resize(block.variants.size(), common);
    return block;
}

}  // namespace cleave
