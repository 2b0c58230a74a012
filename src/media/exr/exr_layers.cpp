#include "media/exr/exr_layers.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "media/selection.hpp"

namespace cleave {
namespace {

/// The channels of one part whose names differ only after the last dot.
struct ChannelGroup {
    std::string name;
    int part = 0;
    std::map<std::string, std::string> channels;  // The key is the ending after the dot, in lower case.

    /// Returns the first channel that has one of the endings, or an empty string.
    std::string channel(std::string_view endings) const {
        for (const auto& [ending, whole] : channels)
            if (is_in_word_list(ending, endings)) return whole;
        return {};
    }

    bool is_vector() const { return channels.contains("x") && channels.contains("y"); }

    ExrLayer alone(const std::string& ending) const {
        const std::string& whole = channels.at(ending);
        const bool takes_part_name = !name.empty() && whole.find('.') == std::string::npos;
        return {takes_part_name ? name + '.' + whole : whole,
                part,
                {whole},
                is_in_word_list(ending, "r g b red green blue y l") && !is_vector()};
    }

    /// Returns the channels with these endings as data, if the group has at least the first two.
    std::optional<ExrLayer> data(std::initializer_list<std::string_view> endings) const {
        Strings found;
        for (const std::string_view ending : endings) found.push_back(channel(ending));
        if (found[0].empty() || found[1].empty()) return std::nullopt;
        std::erase(found, "");
        return ExrLayer{name, part, found, false, true};
    }

    std::optional<ExrLayer> picture(bool is_marked_as_numbers, bool as_data) const {
        if (const auto colours = data({"r red", "g green", "b blue", "a alpha"}); colours && as_data)
            return colours;
        if (is_vector() && (is_marked_as_numbers || as_data)) return data({"x", "y", "z", "w"});
        if (const auto grey = data({"y", "a alpha"}); grey && as_data) return grey;
        if (is_marked_as_numbers && channels.size() == 1)
            return ExrLayer{name, part, {channels.begin()->second}, false};
        const std::string red = channel("r red"), green = channel("g green"), alpha = channel("a alpha");
        if (!red.empty() && !green.empty())
            return ExrLayer{name, part, {red, green, channel("b blue"), alpha}};
        if (is_vector()) return ExrLayer{name, part, {channel("x"), channel("y"), channel("z"), ""}, false};
        if (channels.contains("y"))
            return ExrLayer{name, part, alpha.empty() ? Strings{channel("y")} : Strings{channel("y"), alpha}};
        if (channels.size() != 1) return std::nullopt;
        return ExrLayer{name, part, {channels.begin()->second}, alone(channels.begin()->first).is_light};
    }
};

std::vector<ChannelGroup> channel_groups(const std::vector<ExrPart>& parts) {
    std::vector<ChannelGroup> groups;
    for (int part = 0; part < std::ssize(parts); ++part) {
        std::map<std::string, ChannelGroup> by_name;
        for (const std::string& channel : parts[part].channels) {
            const std::size_t dot = channel.rfind('.');
            const std::string name = dot == std::string::npos ? parts[part].name : channel.substr(0, dot);
            ChannelGroup& group = by_name.try_emplace(name, ChannelGroup{name, part}).first->second;
            group.channels.emplace(lower_case(channel.substr(dot + 1)), channel);
        }
        for (auto& entry : by_name) groups.push_back(std::move(entry.second));
    }
    return groups;
}

/// Returns the layer that holds the finished picture. Renderers leave it unnamed, or give it one of a few
/// names.
std::optional<ExrLayer> main_layer(const std::vector<ExrLayer>& layers, std::size_t parts) {
    const auto is_finished = [](const ExrLayer& layer) {
        const std::string ending = lower_case(layer.name.substr(layer.name.rfind('.') + 1));
        return layer.is_light && (ending.empty() || is_in_word_list(ending, "combined beauty rgba rgb"));
    };
    if (const auto found = std::ranges::find_if(layers, is_finished); found != layers.end()) return *found;
    if (std::ranges::count_if(layers, &ExrLayer::is_light) == 1)
        return *std::ranges::find_if(layers, &ExrLayer::is_light);
    if (layers.size() == 1 || (!layers.empty() && parts > 1)) return layers.front();
    return std::nullopt;
}

}  // namespace

ExrLayer choose_exr_layer(const std::vector<ExrPart>& parts, std::string_view choice, bool as_data) {
    std::vector<ExrLayer> layers, channels, uv_layers;
    for (const ChannelGroup& group : channel_groups(parts)) {
        if (auto picture = group.picture(parts[group.part].is_marked_as_numbers, as_data)) {
            layers.push_back(std::move(*picture));
        } else if (auto uv = group.data({"u", "v", "w"})) {
            uv_layers.push_back(std::move(*uv));
        }
        for (const auto& entry : group.channels) channels.push_back(group.alone(entry.first));
    }
    const std::optional<ExrLayer> usual = main_layer(layers, parts.size());
    if (choice.empty() && usual) return *usual;
    if (choice.empty() && layers.empty() && uv_layers.size() == 1) return uv_layers[0];

    // As in other formats, the main picture's channels are numbered first, and can be chosen as "red" and so
    // on.
    std::vector<ExrLayer> choices;
    constexpr std::array colour_names{"red", "green", "blue", "alpha"};
    for (std::size_t i = 0; usual && i < usual->channels.size(); ++i) {
        const auto found = std::ranges::find_if(channels, [&](const ExrLayer& channel) {
            return channel.part == usual->part && channel.channels[0] == usual->channels[i];
        });
        if (found == channels.end()) continue;
        if (!usual->is_data && lower_case(choice) == (usual->channels.size() == 4 ? colour_names.at(i)
                                                      : i == 0                    ? "grey"
                                                                                  : "alpha"))
            return *found;
        choices.push_back(*found);
        channels.erase(found);
    }
    std::erase_if(layers, [](const ExrLayer& layer) { return layer.name.empty(); });
    choices.insert(choices.end(), layers.begin(), layers.end());
    choices.insert(choices.end(), channels.begin(), channels.end());
    // Layers of U and V come last, so that they never change the number of a picture or a channel.
    std::ranges::copy_if(uv_layers, std::back_inserter(choices),
                         [](const ExrLayer& layer) { return !layer.name.empty(); });
    if (choices.empty()) throw Error("it has no channels");

    const Strings names = strings_of(choices, &ExrLayer::name);
    if (!choice.empty()) return choices[index_of_choice(names, choice, "layer or channel")];
    std::string list = names[0];
    for (std::size_t i = 1; i < std::min<std::size_t>(names.size(), 12); ++i) list += ", " + names[i];
    throw Error("it has no main picture; pick a layer or channel with --channel, such as {}", list);
}

}  // namespace cleave
