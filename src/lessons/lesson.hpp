#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "core/error.hpp"
#include "lessons/exercise.hpp"
#include "lessons/markdown.hpp"

namespace cleave {

/// The text that the window shows beside a chain.
struct Lesson {
    std::string path, chain_path;
    std::string on_cpu;  ///< a note on what a CPU device cannot show
    std::vector<MarkdownBlock> blocks;
    std::optional<Error> error;  ///< why the text could not be read; the chain still runs

    /// Returns the text's first heading.
    std::string title() const;
};

/// What a chain's file says about teaching, in its keys `lesson`, `exercise` and `answers`.
struct LessonInfo : ChainAttachment {
    std::optional<Lesson> lesson;
    std::optional<Exercise> exercise;
    std::string answers;  ///< the pipeline whose exercise this chain answers
};

/// Returns the chain's LessonInfo, which is empty if the chain has none of those keys.
const LessonInfo& lesson_info_of(const Chain& chain);

/// Returns the extension that gives a catalogue the built-in lessons, the keys above, and the lessons' C++
/// baselines.
CatalogueExtension lesson_extension();

/// Returns the extension that gives a catalogue the built-in puzzles. A puzzle is a very short lesson, so the
/// catalogue needs lesson_extension too.
CatalogueExtension puzzle_extension();

/// These return the built-in lessons and puzzles, in the order that they are taught.
const Strings& lesson_names(const Catalogue& catalogue);
const Strings& puzzle_names(const Catalogue& catalogue);

/// Returns the puzzles, followed by the lessons.
Strings course_names(const Catalogue& catalogue);

/// Returns the note to show with the results of a race, which is empty unless a lesson has one for a CPU.
std::string race_note(const Chain& chain, bool is_on_cpu);

}  // namespace cleave
