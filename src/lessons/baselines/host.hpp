#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"

// C++ that a chain can name in a kernel's place: timed baselines, and steps that belong on the host.
namespace cleave::host {

/// Borrowed floats, row by row with no padding.
struct Picture {
    float* values;
    int width, height, channels;
};

/// Any chain may name any function, so a function trusts none of these sizes or numbers.
struct Call {
    std::vector<Picture> inputs;
    Picture out;
    std::map<std::string, double, std::less<>> numbers;  ///< the stage's parameters

    double number(std::string_view name) const {
        const auto found = numbers.find(name);
        if (found == numbers.end()) throw Error("it needs a parameter called '{}'", name);
        return found->second;
    }

    const Picture& input(std::size_t index, int channels) const {
        if (index >= inputs.size() || inputs[index].channels != channels)
            throw Error("it needs input {} as {}", index + 1, channels == 1 ? "float" : "float4");
        return inputs[index];
    }
};

using Function = void (*)(const Call&);

/// Throws for a name that the registry lacks.
Function function_named(const std::string& name);

}  // namespace cleave::host
