#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>
#include <memory>
#include <regex>
#include <string>

#include "catalogue/catalogue_files.hpp"
#include "chain/file/toml_text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/messages.hpp"
#include "core/error.hpp"
#include "lessons/lesson.hpp"
#include "lessons/lesson_copy.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

struct NewOptions {
    std::string file, from, lesson;
};

namespace fs = std::filesystem;

void require_new(const fs::path& path) {
    if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored)))
        throw Error("{} exists already, and is left as it is", path.string());
}

void require_chain(const fs::path& path) {
    if (!is_chain_file(path.string()))
        throw Error("that is a chain with its kernels, so name it {}",
                    fs::path(path).replace_extension(".toml").string());
}

/// Returns the text of the chain at `path`, with each "FILE.cl" or "FILE.cl:function" changed to name that
/// file's copy.
std::string with_copies(std::string chain, const std::string& path,
                        const std::map<std::string, fs::path>& copies) {
    const std::regex reference(R"((["'])([^"'\n]{1,255}\.cl)(:\w{1,255})?\1)", std::regex::icase);
    std::string done;
    for (std::smatch found; std::regex_search(chain, found, reference); chain = found.suffix()) {
        const auto copy = copies.find(path_beside(path, found.str(2)));
        done += found.prefix();
        done +=
            copy == copies.end() ? found.str() : toml_string(copy->second.filename().string() + found.str(3));
    }
    return done + chain;
}

/// Returns a chain's text with its `answers` key set to `lesson`.
std::string with_answers(const std::string& chain, const std::string& lesson) {
    const std::string line = fmt::format("answers = {}\n", toml_string(lesson));
    std::smatch old;
    if (!std::regex_search(chain, old, std::regex(R"((^|\n)[ \t]*answers[ \t]*=.*\r?\n)", std::regex::icase)))
        return line + chain;
    return old.prefix().str() + old.str(1) + line + old.suffix().str();
}

/// Writes a copy of a lesson's starter chain and its kernels. The kernel files are named after the new chain,
/// so that a whole class can keep its answers in one folder.
void copy_exercise(const std::string& lesson, const fs::path& path, const Catalogue& catalogue) {
    const auto exercise = lesson_info_of(catalogue.open(lesson)).exercise;
    if (!exercise) throw Error("{} has no [exercise] to copy out", lesson);
    require_chain(path);
    std::map<std::string, fs::path> copies;
    for (const StageUse& use : catalogue.open(exercise->starter).stages)
        if (const std::string suffix = copies.empty() ? "" : fmt::format("-{}", copies.size() + 1);
            !use.stage->is_in_library())
            copies.try_emplace(use.stage->path, path.parent_path() / (path.stem().string() + suffix + ".cl"));
    for (const auto& [original, copy] : copies) require_new(copy);
    std::string text = with_copies(catalogue.read(exercise->starter), exercise->starter, copies);
    if (is_chain_file(lesson)) {
        const std::string from_here =
            fs::proximate(lesson, fs::absolute(path).parent_path()).generic_string();
        text = with_answers(text, from_here);
    }
    Strings written{path.string()};
    for (const auto& [original, copy] : copies)
        write_file(written.emplace_back(copy.string()), catalogue.read(original));
    write_file(path, text);
    print_message("Wrote {}. The comments in {} say what to do, and `cleave check {}` marks it.\n",
                  fmt::join(written, ", "), path.string(), path.string());
}

/// Returns the files for a copy of a lesson, whose exercise and text refer to the copy instead of the
/// original.
std::map<std::string, std::string> renamed_lesson_files(const std::string& lesson,
                                                        const std::string& new_name,
                                                        const Catalogue& catalogue) {
    std::map<std::string, std::string> files = files_of_lesson(lesson, catalogue);
    if (files.contains(new_name))
        throw Error("the lesson has a file called {} of its own; choose another name", new_name);
    const std::string from = "--from ", old_name = fs::path(lesson).filename().string();
    const auto exercise = lesson_info_of(catalogue.open(lesson)).exercise;
    const auto is_answer = [&](const std::string& name) {
        return exercise && (!is_chain_file(lesson) || path_beside(lesson, name) == exercise->starter ||
                            path_beside(lesson, name) == exercise->answer);
    };
    for (auto& [name, text] : files) {
        if (is_chain_file(name) && is_answer(name))
            text = with_answers(
                text, fs::path(new_name).lexically_relative(fs::path(name).parent_path()).generic_string());
        else if (const auto at = text.find(from + old_name);
                 at != std::string::npos && suffix_of(name) == ".md")
            text.replace(at + from.size(), old_name.size(), new_name);
    }
    return files;
}

void copy_lesson(const std::string& wanted, const fs::path& path, const Catalogue& catalogue) {
    const Strings names = course_names(catalogue);
    const std::string lesson = is_chain_file(wanted) ? wanted : names[require_name(names, wanted, "lesson")];
    require_chain(path);
    const auto files = renamed_lesson_files(lesson, path.filename().string(), catalogue);
    for (const auto& [name, bytes] : files) {
        const std::string copy = path_beside(path.string(), name);
        if (std::error_code ignored;
            fs::exists(fs::symlink_status(copy, ignored)) &&
            (fs::file_size(copy, ignored) != bytes.size() || read_file(copy, bytes.size()) != bytes))
            throw Error("{} needs its own {}, and another file has that name; use another folder",
                        path.string(), copy);
    }
    require_writable(path);
    Strings written{path.string()};
    for (const auto& [name, bytes] : files) {
        const fs::path copy = written.emplace_back(path_beside(path.string(), name));
        std::error_code ignored;  // write_file reports a missing folder
        fs::create_directories(copy.parent_path(), ignored);
        write_file(copy, bytes);
    }
    write_file(path, catalogue.text_of(lesson));
    print_message("Wrote {}. Open it with `cleave {}`; each save shows in the window.\n",
                  fmt::join(written, ", "), path.string());
}

void run_new(const NewOptions& options, const Catalogue& catalogue) {
    const fs::path path = options.file;
    const std::string extension = lower_case(path.extension().string());
    if (extension != ".cl" && extension != ".toml")
        throw Error("cannot tell what to write in {}: name it .cl for a kernel, or .toml for a chain",
                    path.string());
    require_new(path);

    if (!options.lesson.empty()) return copy_lesson(options.lesson, path, catalogue);
    if (is_chain_file(options.from) || find_name(course_names(catalogue), options.from))
        return copy_exercise(options.from, path, catalogue);

    const std::string text = starter_for(catalogue, options.from, path);
    Strings written = copy_companions(catalogue, extension == ".toml" ? options.from : "", path.string());
    write_file(path, text);
    const bool is_demo = !written.empty();
    written.insert(written.begin(), path.string());
    print_message("Wrote {}. Open it with `cleave {}{}`; each save shows in the window.\n",
                  fmt::join(written, ", "), path.string(), is_demo ? "" : " -i PICTURE");
}

}  // namespace

void add_new_command(CommandLine& line) {
    const auto options = std::make_shared<NewOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_new(*options, catalogue); };
    Command& command = line.add("new", "Write a commented starter kernel or chain", run);
    command.option("FILE", options->file, "A .cl or .toml that does not exist yet").required();
    command
        .option("--from", options->from,
                "Copy out a lesson's exercise, a built-in stage or pipeline, or another starter: kernel, "
                "buffers or generator")
        .value_name("NAME");
    command
        .option("--lesson", options->lesson,
                "Copy a whole lesson, built in or a .toml, to make your own from")
        .excludes({"--from"})
        .value_name("NAME");
}

}  // namespace cleave
