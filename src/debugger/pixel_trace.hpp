#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/strings.hpp"

namespace cleave {

/// Says which code to trace, and at which pixel.
struct TraceQuery {
    std::string file;  ///< the path of a stage, or of a header that one includes
    /// If several passes or stages use the file, the one whose function holds or calls this line is traced.
    /// Failing that, it is the one nearest the shown result.
    int line = 0;
    /// The place, as fractions of the picture, since a stage may have another size than the result.
    double x = 0.5, y = 0.5;

    bool operator==(const TraceQuery&) const = default;
};

/// What one line gave to one variable.
struct TracedVariable {
    std::string name;
    std::string value;  ///< the last value that it got on that line, such as "(0.1, 0.2, 0.3, 1)"
    Strings earlier;    ///< its first few values before the last, if it got several
    int column = 0;
    std::optional<std::array<float, 4>> colour;  ///< set if the value could be a colour
    bool can_be_shown = false;                   ///< as a picture
};

/// What one line did for the pixel.
struct TracedLine {
    int line = 0;
    /// An argument is on the line that declares it, and a returned value is called "return".
    std::vector<TracedVariable> variables;
    int runs = 0;  ///< 0 if the pixel never reached the line
    /// The arithmetic operations and the reads of pictures, over all the line's runs. They include those of
    /// the functions in other files that the line calls.
    std::int64_t operations = 0, reads = 0;
};

/// The answer to a TraceQuery.
struct PixelTrace {
    std::string file;
    std::string stage;              ///< the name of the node that was traced
    int x = 0, y = 0;               ///< in that node's picture
    std::string text;               ///< the text of `file` that was traced
    std::vector<TracedLine> lines;  ///< of `file`, in ascending order; lines without traced code are left out
    Strings printed;                ///< the first lines that `printf` wrote for the pixel
    std::string note;               ///< why the code cannot be traced, or what to know about the values
};

/// Names a variable that is to be shown as a picture.
struct ShownVariable {
    std::string file;
    int line = 0;
    std::string name;

    bool operator==(const ShownVariable&) const = default;
};

}  // namespace cleave
