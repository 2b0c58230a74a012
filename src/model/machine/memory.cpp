#include "model/machine/memory.hpp"

namespace cleave::model {

std::vector<Part> parts_in_a_row(Scalar scalar, std::size_t count) {
    std::vector<Part> parts(count);
    for (std::size_t i = 0; i < count; ++i) parts[i] = {i * bytes_of(scalar), scalar};
    return parts;
}

}  // namespace cleave::model
