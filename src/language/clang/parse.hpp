#pragma once

#include <map>
#include <optional>
#include <string>

#include "language/typed/module.hpp"

namespace cleave {

/// The texts of some macros on one driver. A macro that the driver does not define has none.
using DriverMacros = std::map<std::string, std::optional<std::string>>;

/// Everything that the typed form of a source depends on.
struct ParseRequest {
    static constexpr int member_count = 6;
    std::string path;              ///< named in an error that has no better place
    std::string source;            ///< with its includes expanded
    std::string pixel = "float4";  ///< the type that `Pixel` stands for
    DriverMacros macros;
    bool wants_bodies = true;
    bool wants_words = false;
};

/// The text that Clang reads before a source.
struct Preludes {
    std::string opencl;  ///< Clang's own header of OpenCL's types and macros
    std::string common;  ///< what the runtime puts before every program
    std::string stage;   ///< the types and helpers of a pixel stage
};

/// Parses a source with Clang in this process, and lowers it to the typed form. Mistakes in the source are
/// the module's diagnostics. Clang sees no file of the machine, but extreme sources can crash it or use up
/// the memory, so users' code should go through a Parser.
typed::Module parse_with_clang(const ParseRequest& request, const Preludes& preludes);

}  // namespace cleave
