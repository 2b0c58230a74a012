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

struct Chain;

/// An input whose name has this ending is the next smaller level of the pass that the rest of its name gives.
inline constexpr std::string_view coarser_suffix = "_coarser";

/// A processing step that a chain can use. It is one function of a .cl file, together with the earlier
/// functions whose results it reads. It may also be a whole chain.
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

    /// The last inputs may be optional. These are the pictures that they read if they are not connected.
    std::map<std::string, FrameReference> input_defaults;
    std::optional<Expression> levels;  ///< the number of levels in its pyramids, if it has any
    /// Says for which first inputs the stage runs once for each channel.
    enum class Split { Never, Data, DataAndColour };
    Split split = Split::Never;
    /// This is set if the stage is a chain. Its passes and parameters are then those of the chain's stages.
    std::shared_ptr<const Chain> chain;

    std::size_t required_inputs() const { return inputs.size() - input_defaults.size(); }
    /// Returns the index of the pass that gives that result.
    std::optional<std::size_t> find_pass(std::string_view result) const;
    /// Returns the index of the pass whose next smaller level an input of that name reads, if there is one.
    std::optional<std::size_t> coarser_pass(std::string_view input) const;
    /// Returns the index of a parameter, or throws. A chain's parameter is called "STAGE.PARAM", or just
    /// "PARAM" if only one of its stages has that.
    std::size_t parameter_index(std::string_view wanted) const;
    std::optional<std::size_t> find_parameter(std::string_view wanted) const;
    bool is_built_in() const { return path.starts_with(built_in_prefix); }
    /// Returns whether a chain can use the stage by its name alone. The demos' kernels are built in too, but
    /// chains refer to them as files.
    bool is_in_library() const {
        return is_built_in() && path.find("kernels/stages/") == built_in_prefix.size();
    }
    bool is_used_by_name() const { return is_in_library() || (chain && is_built_in()); }
    /// Returns the text that a chain's `use` key needs for this stage, where `written` is the path to write.
    std::string reference(const std::string& written) const {
        return is_used_by_name() ? name : function.empty() ? written : written + ':' + function;
    }
    bool has_axes() const { return std::ranges::any_of(parameters, &Parameter::is_axes); }
    const Pass& last() const { return *passes.back(); }
};

}  // namespace cleave
