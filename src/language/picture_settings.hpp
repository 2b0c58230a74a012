#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/strings.hpp"
#include "language/picture_form.hpp"
#include "language/toml/toml_fields.hpp"

// The keys `edges` and `storage` mean the same in a stage's file as in a chain's [[stage]] table.

namespace cleave {

/// Says what a read beyond the edge of a picture gives.
struct EdgeRule {
    enum class Kind { Repeat, Mirror, Wrap, Constant };
    static constexpr int member_count = 2;

    Kind kind = Kind::Repeat;
    std::vector<double> constant;  ///< one number for all the channels, or one for each

    bool operator==(const EdgeRule&) const = default;
};

/// The value of the key `storage`.
struct StorageChoice {
    Precision precision = Precision::Full;
    std::optional<Format> numbers;  ///< Float, Int or Uint, if the choice says which
    SourceLocation origin;
};

/// How a pixel stage reads its inputs and stores its result.
struct PictureSettings {
    std::optional<EdgeRule> edges;  ///< for every input
    std::map<std::string, EdgeRule> edges_by_input;
    std::optional<StorageChoice> storage;

    std::optional<EdgeRule> edges_of(const std::string& input) const;
    bool has_edges() const { return edges || !edges_by_input.empty(); }
};

/// Reads the value of `edges`, which is one rule, or a table with a rule for some of `inputs`.
void read_edges(const toml::node& value, const Strings& inputs, PictureSettings& settings);

StorageChoice read_storage(const toml::node& value);

/// Names a picture as it is now or as it was in an earlier frame, such as "blur" or "blur[-2]".
struct FrameReference {
    std::string name;
    int frames_back = 0;
};

inline constexpr int max_frames_back = 64;

/// Throws if the text ends in brackets that hold anything but a number of frames within the limit.
FrameReference parse_frame_reference(std::string_view text);

}  // namespace cleave
