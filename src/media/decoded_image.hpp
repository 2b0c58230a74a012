#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/image/image.hpp"
#include "media/description.hpp"

namespace cleave {

/// The user's say in how a file is read. Lines, columns, channels and pages count from 1.
struct ReadOptions {
    std::optional<int> header;      ///< a table's line of names; 0 for none
    std::string index;              ///< a table's column that is not values: a name, a number or "none"
    std::string column;             ///< the one column of a table to take, by name or number
    std::optional<char> decimal;    ///< a table's decimal mark, '.' or ','
    std::string dates;              ///< the order of a table's dates: "dmy", "mdy" or "ymd"
    std::string channel;            ///< the one channel to take, by name or number
    std::optional<int> page;        ///< the one frame of a stack to take
    std::string axes;               ///< a letter for each dimension of an array, as in "TYX"
    std::optional<double> missing;  ///< a stored value that stands for no data
    std::string matrix;             ///< a video's YUV coefficients, "bt601" or "bt709", whatever its tags say
    std::optional<StoredNumbers> numbers;  ///< where they have been chosen for several files at once
};

/// What a reader has to tell the user. The text does not name the file.
struct ReadNote {
    enum class Kind : std::uint8_t {
        Note,        ///< a choice that it made
        Warning,     ///< the picture may not be what the user expects
        IdleOption,  ///< the text is an option, such as "--page", that means nothing to this file
    };
    Kind kind;
    std::string text;
};

/// A picture or grid, and what else its file said.
struct DecodedImage {
    Image image;
    std::vector<ReadNote> remarks;
    ImageDescription description;

    void note(std::string text) { remarks.push_back({ReadNote::Kind::Note, std::move(text)}); }
    void has_no_use_for(std::string option) {
        remarks.push_back({ReadNote::Kind::IdleOption, std::move(option)});
    }
    void warn(std::string text) { remarks.push_back({ReadNote::Kind::Warning, std::move(text)}); }
};

}  // namespace cleave
