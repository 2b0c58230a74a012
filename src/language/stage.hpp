#pragma once

#include <algorithm>
#include <memory>

#include "language/opencl_c/includes.hpp"
#include "language/pass.hpp"

namespace cleave {

/// What a chain can use: one function of a .cl file, with the earlier ones whose results it reads.
struct Stage {
    std::string name;
    std::string path;
    std::string about;
    std::vector<std::shared_ptr<const Pass>> passes;  ///< in running order; the last gives the result

    Strings inputs;                     ///< of all the passes, but for each other's results
    std::vector<Parameter> parameters;  ///< of all the passes, which share those of one name

    std::string function;  ///< what was asked for after the colon, if anything

    /// What becomes of its result when the first input, and its levels, get an offset and a gain: it gets
    /// both, only the gain, or neither.
    enum class ResultUnits { Unknown, Input, Difference, None };
    ResultUnits result_units = ResultUnits::Unknown;
    std::string needs_true_values;  ///< a parameter that must be 0 for that to hold, if there is one

    bool is_built_in() const { return path.starts_with(built_in_prefix); }
    /// Whether a chain can use it by its name alone. The demos' kernels are built in, but used as files.
    bool is_in_library() const {
        return is_built_in() && path.find("kernels/stages/") == built_in_prefix.size();
    }
    /// As a chain's `reference` gives it, with `file` for its path.
    std::string reference(const std::string& file) const {
        return is_in_library() ? name : function.empty() ? file : file + ':' + function;
    }
    bool has_axes() const { return std::ranges::any_of(parameters, &Parameter::is_axes); }
    const Pass& last() const { return *passes.back(); }
};

/// Reads the stage called `function` from a file, or the only one if that is empty.
Stage load_stage(const std::string& path, std::string_view function, const ReadText& read,
                 const Strings& tables);

}  // namespace cleave
