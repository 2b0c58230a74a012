#pragma once

#include <map>

#include "render/rendering.hpp"

// What --each needs beyond the work on one file.
namespace cleave {

struct BatchItem {
    std::string input;
    NumberedName output;
};

/// A folder stands for the files directly in it, but for hidden ones, in order of name. Throws if an output
/// would replace another, one of the files, or one of `other_inputs`. Its own file may be allowed.
std::vector<BatchItem> plan_batch(const Strings& files_or_folders, const NumberedName& output,
                                  const Strings& other_inputs, bool may_replace_own_input);

/// A folder stands for the chains in it and in its own folders, but for hidden ones, in order of name.
Strings chains_among(const Strings& files_or_folders);

/// Watches the limits that each file's values decide.
class AutomaticLimitSpread {
public:
    void add(const Chain& chain, const Graph& settled);

    /// Empty unless they differed between files.
    std::string warning() const;

private:
    struct Limit {
        bool is_upper;
        Range seen;
    };
    std::map<std::string, Limit> limits_;  // by "stage.parameter"
};

}  // namespace cleave
