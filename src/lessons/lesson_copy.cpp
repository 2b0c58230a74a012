#include "lessons/lesson_copy.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "lessons/lesson_picture.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

/// Returns the contents of every file that a teacher's lesson reads, by path.
std::map<std::string, std::string> files_read_by(const std::string& path, const Catalogue& catalogue) {
    std::map<std::string, std::string> files;
    const Catalogue recording =
        catalogue.reading_with([&](const std::string& file) { return files[file] = catalogue.read(file); });
    const Chain chain = recording.open(path);
    const LessonInfo& info = lesson_info_of(chain);
    if (!info.lesson && !info.exercise) throw Error("{} has no [lesson] or [exercise] to copy", path);
    if (info.exercise) {
        recording.open(info.exercise->starter);
        recording.open(info.exercise->answer);
    }
    if (!info.lesson) return files;
    require_readable(*info.lesson, catalogue);
    for (const std::string& source : picture_sources(*info.lesson)) {
        const std::string picture = picture_path(*info.lesson, source);
        files[picture] = read_file(picture, max_lesson_picture_bytes);
    }
    return files;
}

}  // namespace

std::map<std::string, std::string> files_of_lesson(const std::string& lesson, const Catalogue& catalogue) {
    namespace fs = std::filesystem;
    std::map<std::string, std::string> files;
    if (!is_chain_file(lesson)) {
        for (const auto& [name, bytes] : catalogue.companion_files_of(lesson)) files.emplace(name, bytes);
        return files;
    }
    const fs::path chain = fs::absolute(lesson).lexically_normal();
    for (auto& [path, bytes] : files_read_by(lesson, catalogue)) {
        const fs::path name = fs::absolute(path).lexically_normal().lexically_relative(chain.parent_path());
        if (name.empty() || *name.begin() == "..")
            throw Error("cannot copy {}: it uses {}, which is outside its folder", lesson, path);
        if (name != chain.filename()) files[name.generic_string()] = std::move(bytes);
    }
    return files;
}

}  // namespace cleave
