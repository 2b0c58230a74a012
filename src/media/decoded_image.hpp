#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/image/image_view.hpp"
#include "media/description.hpp"

namespace cleave {

/// The user's options for reading a file. Lines, columns, channels and pages count from 1.
struct ReadOptions {
    std::optional<int> header;             ///< The line that names a table's columns, or 0 if none does.
    std::string index;                     ///< A table's index column: a name, a number or "none".
    std::string column;                    ///< The only column of a table to read, by name or number.
    std::optional<char> decimal;           ///< A table's decimal mark: '.' or ','.
    std::string dates;                     ///< The order of a table's dates: "dmy", "mdy" or "ymd".
    std::string channel;                   ///< The only channel to read, by name or number.
    std::optional<int> page;               ///< The only frame of a stack to read.
    std::string axes;                      ///< One letter for each dimension of an array, as in "TYX".
    std::optional<double> missing;         ///< A stored value that means "no data".
    std::string matrix;                    ///< Overrides a video's YUV matrix: "bt601", "bt709" or "bt2020".
    std::optional<StoredNumbers> numbers;  ///< An offset and scale that several files must share.
};

/// A message from a file reader to the user. The text does not name the file.
struct ReadNote {
    enum class Kind : std::uint8_t {
        Note,          ///< The reader reports a choice that it made.
        Warning,       ///< The picture may not be what the user expects.
        UnusedOption,  ///< The text names an option, such as "--page", that does not apply to this file.
    };
    Kind kind;
    std::string text;
};

/// A decoded picture or grid, with its metadata and the reader's messages. A grid is an image of measurements
/// rather than colours; its depth is 0.
struct DecodedImage {
    Image image;
    std::vector<ReadNote> notes;
    ImageDescription description;
    /// If this is set, the pixels are still in the file's own type, and `image` has no values.
    ImageHandle samples;

    static DecodedImage of(const ImageHandle& given) {
        return {.image = {given->size, given->float_channels(), given->depth}, .samples = given};
    }
    void convert_to_floats() {
        if (samples) image = copy_of(*std::exchange(samples, {}));
    }

    void note(std::string text) { notes.push_back({ReadNote::Kind::Note, std::move(text)}); }
    /// Records that an option, such as "--page", does not apply to this file.
    void note_unused_option(std::string option) {
        notes.push_back({ReadNote::Kind::UnusedOption, std::move(option)});
    }
    void warn(std::string text) { notes.push_back({ReadNote::Kind::Warning, std::move(text)}); }
};

}  // namespace cleave
