#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

// A host function is C++ that a chain runs in place of a kernel. A CatalogueExtension registers it by name.
namespace cleave::host {

/// A borrowed picture of floats, stored row by row with no padding.
struct Picture {
    float* values;
    int width, height, channels;
};

/// The arguments of a host function. Any chain may name any function, so a function must check them.
struct Call {
    std::vector<Picture> inputs;
    Picture out;
    std::map<std::string, double, std::less<>> numbers;  ///< the stage's parameters

    /// Returns the value of a parameter, or throws if the stage does not have it.
    double number(std::string_view name) const {
        const auto found = numbers.find(name);
        if (found == numbers.end()) throw Error("it needs a parameter called '{}'", name);
        return found->second;
    }

    /// Returns an input, or throws if it is missing or has a different number of channels.
    const Picture& input(std::size_t index, int channels) const {
        if (index >= inputs.size() || inputs[index].channels != channels)
            throw Error("it needs input {} as {}", index + 1, channels == 1 ? "float" : "float4");
        return inputs[index];
    }
};

using Function = void (*)(const Call&);
using Functions = std::map<std::string, Function>;

}  // namespace cleave::host
