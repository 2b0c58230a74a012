#include "lessons/answer.hpp"

#include <set>

#include "catalogue/catalogue_files.hpp"
#include "core/error.hpp"
#include "lessons/lesson.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

std::set<std::string> files_of_starter(const Exercise& exercise, const Catalogue& catalogue) {
    std::set<std::string> files;
    const Catalogue recording = catalogue.reading_with([&](const std::string& path) {
        files.insert(canonical_path(path));
        return catalogue.read(path);
    });
    try {
        recording.open(exercise.starter);
    } catch (const Error&) {
        return files;  // a starter may be unfinished on purpose
    }
    return files;
}

}  // namespace

Chain open_answer(const std::string& file, const Chain& lesson, const Catalogue& catalogue) {
    const auto& exercise = lesson_info_of(lesson).exercise;
    if (!exercise || canonical_path(file) == canonical_path(exercise->answer)) return catalogue.open(file);
    const std::set<std::string> given = files_of_starter(*exercise, catalogue);
    const Catalogue confined = catalogue.reading_with([&](const std::string& path) {
        if (!is_beside_or_below(path, file) && !given.contains(canonical_path(path)))
            throw Error("cannot read {}: an answer's files must be in its own folder, or below it", path);
        return catalogue.read(path);
    });
    return confined.open(file);
}

}  // namespace cleave
