#pragma once

#include <map>
#include <string>
#include <vector>

#include "render/rendering.hpp"

// This file supports commands that work through many files, as --each does.
namespace cleave {

/// One input file of a batch, and the name of its output.
struct BatchItem {
    std::string input;
    NumberedName output;
};

/// Returns an item for each file. A folder stands for the files directly in it, sorted by name and without
/// hidden ones. Throws if an output would replace another output, one of the files, or one of `other_inputs`.
/// `may_replace_own_input` allows an output to replace the file that it is made from.
std::vector<BatchItem> plan_batch(const Strings& files_or_folders, const NumberedName& output,
                                  const Strings& other_inputs, bool may_replace_own_input);

/// Returns the paths, sorted by name, with each folder replaced by the chains in it and in its subfolders.
/// Hidden files and folders are skipped.
Strings find_chains(const Strings& files_or_folders);

/// Tracks how automatic limits vary between the files of a batch.
class AutomaticLimitSpread {
public:
    /// Records one file's limits. `resolved` is the chain's graph for that file, with numbers for its limits.
    void add(const Chain& chain, const Graph& resolved);

    /// Returns a warning if the limits differed between files, and otherwise an empty string.
    std::string warning() const;

private:
    /// One limit, and the range of the values that it has taken.
    struct Limit {
        bool is_upper;
        Range seen;
    };
    std::map<std::string, Limit> limits_;  // by "stage.parameter"
};

}  // namespace cleave
