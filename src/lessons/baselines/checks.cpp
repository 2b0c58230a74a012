#include <cmath>

#include "lessons/baselines/functions.hpp"

namespace cleave::host {

const Picture& colour_input(const Call& call) {
    const Picture& in = call.input(0, rgba);
    if (call.out.channels != rgba) throw Error("it needs its output as float4");
    return in;
}

const Picture& matching_input(const Call& call) {
    const Picture &in = colour_input(call), &out = call.out;
    if (in.width != out.width || in.height != out.height)
        throw Error("it needs an output of its input's size, {}x{}, not {}x{}", in.width, in.height,
                    out.width, out.height);
    return in;
}

int whole_number(const Call& call, std::string_view name, int least, int most) {
    const double value = call.number(name);
    if (!(value >= least && value <= most) || value != std::floor(value))
        throw Error("it needs '{}' as a whole number from {} to {}, not {}", name, least, most, value);
    return static_cast<int>(value);
}

}  // namespace cleave::host
