#pragma once

#include "catalogue/catalogue.hpp"
#include "lessons/markdown.hpp"

namespace cleave {

/// The text that the window shows beside a chain.
struct Lesson {
    std::string path;
    std::string on_cpu;  ///< a note on what a CPU device cannot show
    std::vector<MarkdownBlock> blocks;
    std::optional<Error> error;  ///< why the text could not be read; the chain still runs

    /// Returns its first heading.
    std::string title() const;
};

/// What a learner's chain is marked on.
struct Exercise {
    std::string starter, answer;  ///< chains' paths
    std::optional<std::pair<int, int>> launches;
    Strings checkpoints, sets, needs, avoids;
};

/// What a chain's file says about teaching, in its keys `lesson`, `exercise` and `answers`.
struct Teaching : ChainAttachment {
    std::optional<Lesson> lesson;
    std::optional<Exercise> exercise;
    std::string answers;  ///< the pipeline whose exercise this chain answers
};

/// Returns an empty Teaching for a chain that has none of those keys.
const Teaching& teaching_of(const Chain& chain);

/// Gives a catalogue the built-in lessons, the keys above, and the lessons' C++ baselines.
CatalogueExtension lesson_extension();

/// Returns the built-in lessons, in the order that they are taught.
const Strings& lesson_names(const Catalogue& catalogue);

/// Returns the note to show with the results of a race, which is empty unless a lesson has one for a CPU.
std::string race_note(const Chain& chain, bool is_on_cpu);

}  // namespace cleave
