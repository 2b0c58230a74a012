#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "language/opencl_c/includes.hpp"
#include "language/pass.hpp"

namespace cleave {

/// A processing step that a chain can use. It is one function of a .cl file, together with the earlier
/// functions whose results it reads.
struct Stage {
    std::string name;
    std::string path;
    std::string about;
    std::vector<std::shared_ptr<const Pass>> passes;  ///< in running order; the last gives the result

    Strings inputs;  ///< the inputs of all the passes, except those that are another pass's result
    std::vector<Parameter> parameters;  ///< the parameters of all the passes, with each name listed once

    std::string function;  ///< the name after the colon in "file.cl:name", if one was given

    /// Says how the result responds if the first input and the level parameters get an offset and a gain. It
    /// gets both (Input), only the gain (Difference), or neither (None).
    enum class ResultUnits { Unknown, Input, Difference, None };
    ResultUnits result_units = ResultUnits::Unknown;
    std::string needs_true_values;  ///< a parameter that must be 0 for `result_units` to apply, if any

    bool is_built_in() const { return path.starts_with(built_in_prefix); }
    /// Returns whether a chain can use the stage by its name alone. The demos' kernels are built in too, but
    /// chains refer to them as files.
    bool is_in_library() const {
        return is_built_in() && path.find("kernels/stages/") == built_in_prefix.size();
    }
    /// Returns the text that a chain's `use` key needs for this stage, where `file` is the path to write.
    std::string reference(const std::string& file) const {
        return is_in_library() ? name : function.empty() ? file : file + ':' + function;
    }
    bool has_axes() const { return std::ranges::any_of(parameters, &Parameter::is_axes); }
    const Pass& last() const { return *passes.back(); }
};

/// Reads the stage called `function` from a file. If `function` is empty, the file must hold only one stage.
Stage load_stage(const std::string& path, std::string_view function, const ReadText& read,
                 const Strings& tables);

}  // namespace cleave
