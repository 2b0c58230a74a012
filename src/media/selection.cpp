#include "media/selection.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"

namespace cleave {

std::size_t index_of_choice(const Strings& names, std::string_view choice, std::string_view what) {
    if (const auto place = find_name(names, choice)) return *place;
    std::size_t number = 0;
    const char* end = choice.data() + choice.size();
    if (std::from_chars(choice.data(), end, number).ptr == end && number >= 1 && number <= names.size())
        return number - 1;

    constexpr std::size_t most_listed = 12;
    std::string list;
    for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i)
        list += (i > 0 ? ", " : "") + number_and_name(names, i);
    if (names.size() > most_listed) list += fmt::format(" … {}", names.size());
    throw Error("it has no {} '{}'; choose from {}", what, choice, list);
}

std::string number_and_name(const Strings& names, std::size_t place) {
    if (names[place].empty()) return std::to_string(place + 1);
    return fmt::format("{} ({})", place + 1, names[place].substr(0, 40));
}

Image channel_of(const Image& image, std::string_view choice) {
    const Strings names = image.channels == 1 ? Strings{"grey"} : Strings{"red", "green", "blue", "alpha"};
    const std::size_t channel = index_of_choice(names, choice, "channel");
    Image one = stored_channel(image, channel);
    if (image.channels == 4 && channel != 3)
        for (std::size_t i = 0; i < one.values.size(); ++i)
            if (image.values[4 * i + 3] == 0) one.values[i] = NAN;
    return one;
}

Image stored_channel(const Image& image, std::size_t channel) {
    Image one{image.size, 1, image.depth, std::vector<float>(image.size.area())};
    for (std::size_t i = 0; i < one.values.size(); ++i)
        one.values[i] = image.values[i * image.channels + channel];
    return one;
}

}  // namespace cleave
