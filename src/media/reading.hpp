#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/image.hpp"

namespace cleave {

/// The user's say in how a file is read. Lines, columns, channels and pages count from 1.
struct ReadOptions {
    std::optional<int> header;      ///< a table's line of names; 0 for none
    std::string index;              ///< a table's column that is not values: a name, a number or "none"
    std::string column;             ///< the one column of a table to take, by name or number
    std::optional<char> decimal;    ///< a table's decimal mark, '.' or ','
    std::string channel;            ///< the one channel to take, by name or number
    std::optional<int> page;        ///< the one page of a TIFF to take
    std::optional<double> missing;  ///< a stored value that stands for no data
    std::string matrix;             ///< a video's YUV coefficients, "bt601" or "bt709", whatever its tags say
};

/// What a reader has to tell the user. The text does not name the file.
struct Remark {
    enum class Kind : std::uint8_t {
        Note,     ///< a choice that it made
        Warning,  ///< the picture may not be what the user expects
    };
    Kind kind;
    std::string text;
};

/// Where a TIFF's pixels lie in the world.
struct Calibration {
    using Tag = std::variant<std::vector<double>, std::vector<std::uint16_t>, std::string>;

    Size size;                                  ///< of the picture it describes
    double pixel_width = 0, pixel_height = 0;   ///< 0 if unknown
    std::string unit;                           ///< "inch", "cm", a microscope's own, or empty
    std::map<std::uint32_t, Tag> georeference;  ///< GeoTIFF's tags
};

/// A picture or grid, and what else its file said.
struct Reading {
    Image image;
    std::vector<Remark> remarks;
    bool is_deep = false;  ///< from a picture file of floats or wide integers, which 8 bits would not keep
    Calibration calibration;

    void note(std::string text) { remarks.push_back({Remark::Kind::Note, std::move(text)}); }
    void warn(std::string text) { remarks.push_back({Remark::Kind::Warning, std::move(text)}); }
};

}  // namespace cleave
