#include "language/picture_settings.hpp"

#include <array>
#include <cmath>

#include "language/parameter.hpp"

namespace cleave {
namespace {

EdgeRule edge_rule_of(const toml::node& value) {
    if (const auto word = value.value<std::string>()) {
        if (const auto index = find_name({"repeat", "mirror", "wrap"}, *word))
            return {static_cast<EdgeRule::Kind>(*index)};
    } else if (value.is_number()) {
        return {EdgeRule::Kind::Constant, {value.value_or(0.0)}};
    } else if (const toml::array* list = value.as_array()) {
        EdgeRule rule{EdgeRule::Kind::Constant};
        for (const toml::node& each : *list)
            if (each.is_number()) rule.constant.push_back(each.value_or(0.0));
        if (rule.constant.size() == list->size() && !list->empty() && list->size() <= 4) return rule;
    }
    fail_at(value, R"('edges' takes "repeat", "mirror", "wrap", a number, or a number for each channel)");
}

}  // namespace

std::optional<EdgeRule> PictureSettings::edges_of(const std::string& input) const {
    const auto own = edges_by_input.find(input);
    return own != edges_by_input.end() ? own->second : edges;
}

void read_edges(const toml::node& value, const Strings& inputs, PictureSettings& settings) {
    if (!value.is_table()) {
        settings.edges = edge_rule_of(value);
        return;
    }
    for (const auto& [key, rule] : *value.as_table()) {
        const auto input = find_name(inputs, key.str());
        if (!input) fail_at(rule, unknown_name("input", key.str(), inputs));
        settings.edges_by_input[inputs[*input]] = edge_rule_of(rule);
    }
}

StorageChoice read_storage(const toml::node& value) {
    const Strings names{"float", "half", "uint8", "uint16", "int32", "uint32"};
    const std::array<StorageChoice, 6> choices{{{Precision::Full, Format::Float},
                                                {Precision::Half, Format::Float},
                                                {Precision::Uint8},
                                                {Precision::Uint16},
                                                {Precision::Full, Format::Int},
                                                {Precision::Full, Format::Uint}}};
    StorageChoice choice =
        choices.at(with_location(value, [&] { return require_name(names, value_text(value), "storage"); }));
    choice.origin = origin_of(value);
    return choice;
}

FrameReference parse_frame_reference(std::string_view text) {
    const auto open = text.rfind('[');
    if (open == std::string_view::npos || !text.ends_with(']')) return {std::string(text)};
    const std::string_view name = trimmed(text.substr(0, open));
    const double offset = parse_number(text.substr(open + 1, text.size() - open - 2)).value_or(1);
    if (offset > 0 || offset < -max_frames_back || offset != std::floor(offset))
        throw Error("an earlier frame is written from {0}[-1] to {0}[-{1}], not {2}", name, max_frames_back,
                    text);
    return {std::string(name), static_cast<int>(-offset)};
}

}  // namespace cleave
