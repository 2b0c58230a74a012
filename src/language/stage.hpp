#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "language/includes.hpp"
#include "language/parser/parser.hpp"
#include "language/pass.hpp"

namespace cleave {

/// A .cl file as it was read, which is all that is needed to load its stages.
struct StageFile {
    std::string text;                     ///< the file itself, which has the `//@` lines
    ParseRequest request;                 ///< the file with its includes, and the driver's macros
    std::set<std::string> driver_macros;  ///< those that it tests, once it has been loaded
};

StageFile read_stage_file(const std::string& path, const ReadText& read);

/// A processing step that a chain can use. It is one function of a .cl file, together with the earlier
/// functions whose results it reads.
struct Stage {
    std::string name;
    std::string path;
    std::string about;
    std::vector<std::shared_ptr<const Pass>> passes;  ///< in running order; the last gives the result

    Strings inputs;  ///< the inputs of all the passes, except those that are another pass's result
    std::vector<Parameter> parameters;  ///< the parameters of all the passes, with each name listed once

    std::shared_ptr<const StageFile> file;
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
    /// Returns the text that a chain's `use` key needs for this stage, where `written` is the path to write.
    std::string reference(const std::string& written) const {
        return is_in_library() ? name : function.empty() ? written : written + ':' + function;
    }
    bool has_axes() const { return std::ranges::any_of(parameters, &Parameter::is_axes); }
    const Pass& last() const { return *passes.back(); }
};

/// Reads the stage called `function` from a file. If `function` is empty, the file must hold only one stage.
/// The name of a kernel's second or later output selects that kernel, with that output as its result. Errors
/// in the body of a pixel function are not thrown here, since they can depend on the type of `Pixel`.
Stage load_stage(StageFile file, std::string_view function, Parser& parser, const Strings& tables);

}  // namespace cleave
