#include "compiler/lanes/values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave::lanes {

Variation Value::variation() const {
    const auto differs = [](const Value& member) { return member.variation() != Variation::Uniform; };
    if (parts.size() > 1 || target.offsets || std::ranges::any_of(members, differs))
        return Variation::Varying;
    return is_list() ? Variation::Uniform : code().variation;
}

std::string component_name(std::size_t index, std::size_t count) {
    return count <= 4 ? std::string(1, "xyzw"[index]) : fmt::format("s{:x}", index);
}

std::string lanes_type(typed::Scalar scalar) {
    return scalar == typed::Scalar::Bool ? "Mask" : name_of(scalar, lane_count);
}

}  // namespace cleave::lanes
