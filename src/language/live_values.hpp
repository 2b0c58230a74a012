#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/frame_inputs.hpp"
#include "core/range.hpp"

namespace cleave {

/// Something that a parameter can follow while the chain runs, such as `@pointer`.
struct LiveSource {
    std::string_view name;
    std::size_t components;
    bool is_whole;
    /// Contains every value that the source can give. The compiler plans for the worst case, which lets a
    /// live value drive a radius.
    Range bounds;
    bool is_from_pointer;
    std::vector<double> (*read)(const LaunchInputs&);
};

inline constexpr std::string_view pyramid_level_name = "@pyramid_level", turn_name = "@turn";

/// Returns all the sources. To add one, give LaunchInputs its value and add a row to this table.
std::span<const LiveSource> live_sources();

/// The value of a parameter that follows one of the sources.
struct LiveValue {
    static constexpr int member_count = 1;
    std::size_t index = 0;

    const LiveSource& source() const { return live_sources()[index]; }
    bool operator==(const LiveValue&) const = default;
};

}  // namespace cleave
